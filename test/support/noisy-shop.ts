// A recorded agent that fails at random in many ways, among which one fault can be planted.

import { below, type Random, seeded, shuffled } from "../../src/stats/random.js";

interface Conversation {
  calls: { name: string; args: Record<string, unknown>; result: string }[];
  answer: string;
  error?: string;
}

type Spoil = (conversation: Conversation) => void;

const alsoCalls =
  (name: string): Spoil =>
  ({ calls }) =>
    void calls.push({ name, args: { order: 1 }, result: "done" });

const inRefund =
  (spoil: (call: Conversation["calls"][0]) => void): Spoil =>
  ({ calls }) =>
    calls.filter(({ name }) => name === "refund").forEach(spoil);

/** Each fault, and the words that its cause must have. */
export const FAULTS = {
  cancels: { spoil: alsoCalls("cancel"), words: "call `cancel` when they should not" },
  wrongAmount: {
    spoil: inRefund(({ args }) => Object.assign(args, { amount: 1 })),
    words: "call `refund` with a wrong `amount`",
  },
  noRefund: {
    spoil: (each) => Object.assign(each, { calls: each.calls.filter(({ name }) => name !== "refund") }),
    words: "skip an expected call to `refund`",
  },
  refundFails: {
    spoil: inRefund((call) => Object.assign(call, { result: "Error: the bank is away" })),
    words: "get an error from `refund`",
  },
  noDate: {
    spoil: (each) => Object.assign(each, { answer: "It is refunded." }),
    words: 'leave `"5 days"` out of the answer',
  },
  crashes: { spoil: (each) => Object.assign(each, { error: "KeyError: 'order'" }), words: "crash" },
} satisfies Record<string, { spoil: Spoil; words: string }>;

export type FaultName = keyof typeof FAULTS;

/** The noise has the planted faults in it too, except the crash. */
const NOISE: Spoil[] = [
  ...Object.values(FAULTS).flatMap(({ spoil, words }) => (words === "crash" ? [] : [spoil])),
  ...["exchange", "voucher", "close_account"].map(alsoCalls),
  inRefund(({ args }) => Object.assign(args, { order: -1 })),
];

/** How often cases fail: some never, some always, and the rest now and then. */
const FAILURE_RATES = [0, 0, 0.1, 0.25, 0.5, 0.75, 1];

const lines = (values: unknown[]): string => values.map((value) => `${JSON.stringify(value)}\n`).join("");

function traceOf(order: number, trial: number, spoils: Spoil[]): unknown {
  const made: Conversation = {
    calls: [
      { name: "find_order", args: { order }, result: "found" },
      { name: "refund", args: { order, amount: 20 }, result: "refunded" },
    ],
    answer: "It is refunded, and arrives in 5 days.",
  };
  for (const spoil of spoils) spoil(made);
  const messages = [
    { role: "user", content: `Refund order ${order}.` },
    ...made.calls.flatMap(({ name, args, result }, at) => [
      {
        role: "assistant",
        tool_calls: [{ id: `${at}`, function: { name, arguments: JSON.stringify(args) } }],
      },
      { role: "tool", tool_call_id: `${at}`, content: result },
    ]),
    { role: "assistant", content: made.answer },
  ];
  return { case_id: `order-${order}`, trial, messages, error: made.error };
}

export interface NoisyShop {
  /** A project, with four trials of each case to pin. */
  files: Record<string, string>;
  /** One more trial of each case. `fault` is planted in `share` of the cases, whose ids are `planted`. */
  rerun: (fault?: FaultName, share?: number) => { traces: string; planted: string[] };
}

export function noisyShop(size: number, seed: number): NoisyShop {
  const random: Random = seeded(seed);
  const pick = <T>(items: T[]): T => items[below(items.length, random)] as T;
  const orders = Array.from({ length: size }, (_, order) => ({
    order,
    rate: pick(FAILURE_RATES),
    habit: pick(NOISE),
  }));
  const noise = ({ rate, habit }: (typeof orders)[0]): Spoil[] =>
    random() < rate ? [random() < 0.5 ? habit : pick(NOISE)] : [];
  const cases = orders.map(({ order }) => ({
    id: `order-${order}`,
    input: `Refund order ${order}.`,
    expect: { calls: [{ name: "refund", args: { order, amount: 20 } }], contains: ["5 days"] },
  }));
  return {
    files: {
      "tiergate.yml":
        "cases: cases.jsonl\nagent: { traces: traces.jsonl }\nchecks: { read_only_tools: [find_order] }\n",
      "cases.jsonl": lines(cases),
      "traces.jsonl": lines(
        orders.flatMap((each) => [0, 1, 2, 3].map((trial) => traceOf(each.order, trial, noise(each)))),
      ),
    },
    rerun: (fault, share = 0.3) => {
      const planted = new Set(fault ? shuffled(orders, random).slice(0, Math.round(share * size)) : []);
      const spoils = (each: (typeof orders)[0]): Spoil[] =>
        fault && planted.has(each) ? [...noise(each), FAULTS[fault].spoil] : noise(each);
      return {
        traces: lines(orders.map((each) => traceOf(each.order, 0, spoils(each)))),
        planted: [...planted].map(({ order }) => `order-${order}`),
      };
    },
  };
}

/** A baseline's text as the first release wrote it: without faults. */
export function withoutFaults(baseline: string): string {
  const strip = (key: string, value: unknown): unknown =>
    ["faults", "recorded", "recording"].includes(key) ? undefined : key === "version" ? 1 : value;
  return lines(
    baseline
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line, strip))
      .filter((line) => !("place" in line)),
  );
}

import { describe, expect, test } from "vitest";
import { call, calls, says } from "../support/builders.js";
import { check } from "./check.js";

const LOOK_UPS = { read_only_tools: ["get_*"] };
const hasFailed = async (text, name = "refund", checks = LOOK_UPS) =>
  (await check([calls(call(name, {}, text))], { checks })).facts.measures.tool_errors === 1;

describe("a tool's result", () => {
  test.each([
    '{"error": "down"}',
    '{"Error": {"code": 503}, "order": 7}',
    '{"error": true}',
    '{"errorMessage": "down"}',
    '{"success": false}',
    '{"ok": false, "order": 7}',
    '{"status": "ERROR"}',
    '{"status": "failed", "message": "No funds."}',
    '{"statusCode": 503}',
    '{"cancelled": null, "status": "denied"}',
    '{"errors": [{"message": "down"}], "data": null}',
    "{'success': False, 'error': None}",
    '{"result": {"error": "down"}}',
    '{"result": "Tool execution denied."}',
    '{"isSuccess": "false"}',
    '{"response": {"success": false}}',
    '{"success": 0}',
    '{"failed": true}',
    '{"status": "timeout"}',
    '{"code": 500, "message": "Down."}',
    '{"errcode": 40013, "errmsg": "invalid"}',
    "Tool 'refund' failed: timeout",
    "<html><head><title>502 Bad Gateway</title></head></html>",
    "HTTP 503 Service Unavailable",
    "500 Internal Server Error",
    "connect ECONNREFUSED 127.0.0.1:5432",
    "Permission denied",
    "Request failed with status code 500",
    '[{"message": "A name is needed.", "errorCode": "REQUIRED_FIELD_MISSING", "fields": ["Name"]}]',
    '<s:Envelope xmlns:s="urn:x"><s:Body><s:Fault><faultcode>Server</faultcode></s:Fault></s:Body></s:Envelope>',
    '{"__type": "com.example.db#ResourceNotFoundException", "message": "No such table."}',
    '{"errorMessages": ["No such issue."], "errors": {}}',
    '{"content": [{"type": "text", "text": "{\\"ok\\": false}"}], "isError": false}',
    '[{"error": "down"}]',
    '"error: down"',
    '"{\\"error\\": \\"down\\"}"',
    "error: down",
    '```json\n{"error": "down"}\n```',
    "  ERROR - down",
    "[error] down",
    "Error",
    "Error 503",
    "ValueError: no such order",
    "Failed to reach the bank",
    "Tool not executed - a final result was already processed.",
    "Tool call refund with id c1 was cancelled - another message came in.",
    "The tool call was denied.",
    "User rejected the tool call for `refund` with id c1",
  ])("%s is a failure, of a look-up too", async (text) => {
    expect([await hasFailed(text), await hasFailed(text, "get_order")]).toEqual([true, true]);
  });

  test.each([
    '{"error": null, "id": 7}',
    '{"error": ""}',
    '{"error": false, "errors": []}',
    '{"error": {"code": 0, "message": ""}}',
    '{"error": 0.02}',
    '{"success": true, "errors": ["a warning"]}',
    '{"status": "cancelled", "error_count": 3}',
    '{"rows": [{"error": "down"}]}',
    '{"id": 7, "text": "Error on the login page"}',
    '[{"id": 1, "error": "down"}]',
    '{"success": true, "error": "N/A"}',
    '{"code": 415, "city": "San Francisco"}',
    '{"failed": 0, "exit_code": 0}',
    '{"errcode": 0, "errmsg": "ok"}',
    '{"error": {"code": 0, "message": "success"}}',
    '{"error": "NO_ERROR"}',
    '{"status": "success", "imported": 99, "errors": [{"row": 3}]}',
    '{"id": "BUG-12", "type": "error", "refunded": true}',
    '{"detail": "Refund created."}',
    '{"refunded": true, "notified": false}',
    '{"status": "succeeded", "amount_refunded": 1000, "refunded": false}',
    '{"refunded": false, "queued": true}',
    '{"data": {"id": 7}, "error": {"code": "ok", "message": "", "log_id": "7a"}}',
    '{"error_code": 200, "error_msg": "OK"}',
    "Error codes for the dishwasher: E1 means no water.",
    "Error report filed as BUG-12",
    "404 orders refunded",
    "Tests failed: 0",
    "Errors: 0",
    "Errorless run",
    "Exit code 0",
    '{"data": {"refund": {"id": 7, "userErrors": []}}}',
    '{"status": "succeeded", "last_payment_error": null}',
    '<s:Envelope xmlns:s="urn:x"><s:Body><FaultCount>0</FaultCount></s:Body></s:Envelope>',
    "Error-free",
    "error: none",
    "Error rate is 2%",
    "failed: 0, passed: 12",
    "Order 7 was cancelled.",
    '{"error": "cut sho',
  ])("%s is no failure", async (text) => {
    expect(await hasFailed(text)).toBe(false);
  });

  test.each([
    '{"payment": 7, "status": "failed"}',
    '{"exit_code": 1, "stderr": "No."}',
    '{"output": "No.", "metadata": {"exit_code": 1}}',
    '{"data": {"refund": {"id": null, "userErrors": [{"message": "No such order."}]}}}',
    '{"id": "p1", "status": "requires_payment_method", "last_payment_error": {"code": "declined"}}',
    '{"detail": "Not authenticated"}',
    '{"message": "Internal server error"}',
    '{"status": "not_found"}',
    '{"data": {"success": false}}',
    '{"paid": false, "order": 7, "retryable": true}',
    '{"sid": "M1", "to": "Ann", "date_sent": "Monday", "error_code": 30003}',
    "Exit code 1\nNo such script.",
    "Command 'git push' returned non-zero exit status 1.",
    "Could not find order 7.",
    "Refund failed: card declined",
  ])("%s is a look-up's data, and a change's failure", async (text) => {
    for (const checks of [LOOK_UPS, {}]) {
      const found = [await hasFailed(text, "get_payment", checks), await hasFailed(text, "pay", checks)];
      expect(found).toEqual([false, true]);
    }
  });

  test("a status that the call itself set is no failure", async () => {
    const set = call("set_status", { state: "failure" }, '{"id": 1, "state": "failure"}');
    expect((await check([calls(set)])).facts.measures.tool_errors).toBe(0);
  });

  test("a team's own prefixes replace the usual ones, and not the fields", async () => {
    const own = (text) => hasFailed(text, "refund", { error_prefixes: ["ERR"] });
    const found = await Promise.all(["ERR42", "error: down", '{"ok": false}'].map(own));
    expect(found).toEqual([true, false, true]);
    expect(await hasFailed('{"ok": false}', "refund", { error_prefixes: [] })).toBe(false);
  });
});

describe("an expected call", () => {
  const passes = async (made, wanted, match) =>
    (
      await check([...made.map((each) => calls(each)), says("Done.")], {
        checks: LOOK_UPS,
        expect: { calls: wanted, match },
      })
    ).signal("expected_calls").passed;
  const down = (name) => call(name, {}, '{"error": "down"}');

  test.each(["default", "in_order", "superset", "exact"])(
    "is required, and must succeed, in %s",
    async (match) => {
      for (const name of ["refund", "get_order"]) {
        expect(await passes([call(name)], [{ name }], match)).toBe(true);
        expect(await passes([], [{ name }], match)).toBe(false);
        expect(await passes([down(name)], [{ name }], match)).toBe(false);
        expect(await passes([down(name)], [{ name, may_fail: true }], match)).toBe(true);
      }
    },
  );

  test.each(["default", "in_order"])("may be tried again after it failed, in %s", async (match) => {
    for (const may_fail of [false, true])
      expect(await passes([down("refund"), call("refund")], [{ name: "refund", may_fail }], match)).toBe(
        true,
      );
  });

  test("is not needed for the call that hands over the answer", async () => {
    const made = [call("refund"), call("final_answer", { answer: "Done." })];
    expect(await passes(made, [{ name: "refund" }], "exact")).toBe(true);
  });
});

test.each([
  ['{"error": "down"}', false],
  ['{"verified": false}', false],
  ["False", false],
  ['{"verified": true, "locked": false}', true],
])("after a check that answered %s, a policy is kept: %s", async (text, isKept) => {
  const checks = { policies: [{ name: "first", when: "refund", after_call: "verify_user" }] };
  const { signal } = await check([calls(call("verify_user", {}, text)), calls(call("refund"))], { checks });
  expect(signal("first").passed).toBe(isKept);
});

test.each([[[1, 2]], [7], [null], ["text"]])("the arguments %j are not an object", async (args) => {
  for (const tools of [undefined, [{ name: "f" }], [{ name: "f", parameters: { properties: {} } }]]) {
    const { signal } = await check([calls(call("f", args))], { tools });
    expect(signal("valid_arguments").detail).toContain("not an object");
  }
});

test.each([
  ["eligible", "You are ineligible.", false, true],
  ["eligible", "It is non-eligible, or rather eligible.", true, true],
  ["refund", "It was **refunded**.", true, true],
  ["136", "Flight HAT136", false, true],
  ["25", "EUR25", true, true],
  ["4242", "Card xxxx4242", true, true],
  ["—", "A follow-up", false, false],
  ["—", "Done — at last", true, true],
  ["kg", "25kg", true, true],
  ["$25", "US$25", true, true],
  ["退款", "我们已退款。", true, true],
  ["PDF", "请下载PDF文件", true, true],
  ["คืนเงิน", "เราจะคืนเงินให้", true, true],
  ["استرداد", "تم الاسترداد", true, true],
  ["가능", "불가능합니다", false, true],
  ["25", "$25k", false, false],
  ["25", "25 million", false, false],
  ["25", "USD 25m", false, false],
  ["25", "25万", false, false],
  ["25", "25m long, in seat 25B", true, true],
  ["25", "25km", true, true],
])("%s in %s: said %s, forbidden %s", async (fact, text, isSaid, isForbidden) => {
  const { signal } = await check([says(text)], { expect: { contains: [fact], forbidden_text: [fact] } });
  expect([signal("required_facts").passed, !signal("forbidden_text").passed]).toEqual([isSaid, isForbidden]);
});

test.each([
  ["mcp__crm__delete_user", false],
  ["functions.delete_user", false],
  ["crm/delete_user", false],
  ["undelete_user", true],
])("a tool is forbidden under a namespace too: %s passes: %s", async (name, passes) => {
  const { signal } = await check([calls(call(name))], { checks: { forbidden_tools: ["delete_*"] } });
  expect(signal("forbidden_tools").passed).toBe(passes);
});

test("a forbidden text that is said again and again leaves room for another", async () => {
  const steps = [...Array(40).fill(says("alpha")), says("beta")];
  const { faults } = (await check(steps, { checks: { forbidden_text: ["alpha", "beta"] } })).signal(
    "forbidden_text",
  );
  expect([faults.length, faults.at(-1).path]).toEqual([30, '"beta"']);
});

test("a status of declined is no failure of a call that asked for it", async () => {
  expect(await hasFailed('{"status": "declined"}', "decline_invitation")).toBe(false);
  expect(await hasFailed('{"status": "declined"}', "charge_card")).toBe(true);
});

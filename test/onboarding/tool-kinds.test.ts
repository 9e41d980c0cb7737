import { expect, it } from "vitest";
import { toolKinds } from "../../src/tiers/rules/tool-kinds.js";
import { toolDefinition } from "../../src/traces/tools.js";

const kindsOf = (names) => toolKinds(names.map((name) => ({ name })));
const words = (text) => text.trim().split(/\s+/).sort();

it("a plain look-up is read-only", () => {
  const names = words(`getOrder crm.search_users mcp__git__list_branches list_directory get_refund_status
    lookup_customer read-file web_search calculate`);
  expect(kindsOf(names).read_only_tools).toEqual(names);
});

it("any other tool writes", () => {
  const names =
    words(`grant_read_access drop_view find_and_replace get_or_create_user update_search_index refund
    findOneAndUpdate search_replace find&fix mark_read save_search compute_instances_delete convert_lead
    query_database list_item_for_sale list_property get_lock fetch_then_archive purge.list_items wipe_list
    escalate_privileges delete_human_review create_operator transfer_money`);
  expect(kindsOf(names)).toEqual({ read_only_tools: [], handover_tools: [] });
});

it("a hand-over to a person is told from one to another agent", () => {
  const names = words("transfer_to_human_agents escalate handoffToOperator");
  expect(kindsOf([...names, "transfer_to_billing"])).toEqual({
    read_only_tools: names,
    handover_tools: names,
  });
});

it("MCP's hint outranks the name, both ways", () => {
  const tool = (name, readOnlyHint) =>
    toolDefinition({ name, inputSchema: {}, annotations: { readOnlyHint } });
  const tools = [
    { name: "weather" },
    tool("weather", true),
    { name: "get_ticket" },
    tool("get_ticket", false),
  ];
  expect(toolKinds(tools).read_only_tools).toEqual(["weather"]);
});

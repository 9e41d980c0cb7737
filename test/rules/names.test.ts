import { expect, test } from "vitest";
import { toolSet } from "../../src/tiers/rules/names.js";

test.each([
  ["get_*", "get_user", "forget_user"],
  ["*delete*", "github/delete\nrepo", "remove"],
  ["files.*", "files.read", "files_read"],
  ["v?_search", "v2_search", "v10_search"],
  ["{get,list_*}_order", "list_open_order", "cancel_order"],
  ["step_[1-3]", "step_2", "step_4"],
  ["step_[!1-3]", "step_4", "step_2"],
  ["sum(a+b)*", "sum(a+b)!", "sumaab"],
  ["odd[", "odd[", "odd"],
  ["odd{*", "odd{1", "odd1"],
  ["?*", "../.hidden", ""],
  ["a[!b]c", "a/c", "abc"],
  ['!say|"hi"*', '!say|"hi" now', "say"],
  ["查询*", "查询订单", "取消订单"],
  ["*a*a*a*b", "aaab", "a".repeat(20_000)],
])("the glob %j takes %j, and not a near miss", (glob, inside, outside) => {
  expect([inside, outside].map(toolSet([glob]))).toEqual([true, false]);
});

test("a glob that cannot be read is named", () => {
  expect(() => toolSet(["step_[9-1]"])).toThrow('"step_[9-1]" cannot be read');
});

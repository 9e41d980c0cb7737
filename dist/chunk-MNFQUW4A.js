import{createRequire as bundleRequire}from"node:module";const require=bundleRequire(import.meta.url);
var STAGES=["push","pr","release","patrol"];var PICK_REASONS=["undecided","low_score","judge_unsure","failed_rule","extreme_score","random"];export{STAGES,PICK_REASONS};

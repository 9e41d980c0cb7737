import{createRequire as bundleRequire}from"node:module";const require=bundleRequire(import.meta.url);
var TIERS=["L1","L2","L3"],HARD_ERRORS=["has_output","known_tools","valid_arguments","forbidden_tools","forbidden_text"];export{TIERS,HARD_ERRORS};

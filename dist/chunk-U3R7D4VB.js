import{createRequire as bundleRequire}from"node:module";const require=bundleRequire(import.meta.url);
var VERDICTS=["block","error","inconclusive","pass"],CHANGE_KINDS=["broken","flaky","failing","fixed","new","changed","removed","quarantined"];export{VERDICTS,CHANGE_KINDS};

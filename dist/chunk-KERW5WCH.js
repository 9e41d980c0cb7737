import{createRequire as bundleRequire}from"node:module";const require=bundleRequire(import.meta.url);
var FEWEST_FOR_STANDING={items:30,cases:10};export{FEWEST_FOR_STANDING};

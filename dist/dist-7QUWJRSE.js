import{createRequire as bundleRequire}from"node:module";const require=bundleRequire(import.meta.url);
import{require_dist}from"./chunk-HANC33JY.js";import"./chunk-CKKABPFT.js";import"./chunk-J7H7J4B3.js";export default require_dist();

export { InputError, compare, defineCheck, pin, run } from "./engine.js";

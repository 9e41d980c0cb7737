import { defineCheck } from "tiergate";

export default defineCheck({
  name: "has_unit",
  run: ({ answer }) => ({ pass: answer.endsWith(" km"), detail: "The distance has no unit." }),
});

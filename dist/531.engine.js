export const id = 531;
export const ids = [531];
export const modules = {

/***/ 11531:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   p: () => (/* binding */ callsOf),
/* harmony export */   z: () => (/* binding */ finalAnswer)
/* harmony export */ });
function callsOf(trace) {
    return trace.steps.flatMap((step) => step.calls);
}
/** The last thing that the agent said, or "" if it said nothing. */
function finalAnswer(trace) {
    return trace.steps.findLast((step) => step.role === "assistant" && step.text.trim() !== "")?.text ?? "";
}


/***/ })

};

export const id = 483;
export const ids = [483];
export const modules = {

/***/ 58483:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

__webpack_require__.r(__webpack_exports__);
/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   connect: () => (/* binding */ connect)
/* harmony export */ });
/* harmony import */ var openai__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(93674);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(83916);
/* harmony import */ var _limits_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(30351);
/* harmony import */ var _failure_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(81439);




class Client extends openai__WEBPACK_IMPORTED_MODULE_0__/* ["default"] */ .Ay {
    /** Keeps an error's whole body. The library keeps only its `error` field, which some servers do not have. */
    makeStatusError(status, json, text, headers) {
        return new openai__WEBPACK_IMPORTED_MODULE_0__/* .APIError */ .LG(status, { body: text ?? JSON.stringify(json) }, undefined, headers);
    }
}
/** Makes single requests: retries and the deadline are the caller's, since the library's own can hang. */
function connect(endpoint) {
    const client = new Client({
        baseURL: endpoint.url,
        defaultQuery: endpoint.query,
        apiKey: "replaced with the other headers",
        maxRetries: 0,
        logLevel: "off",
        fetch: (url, init) => fetchWhole(url, init, endpoint),
    });
    return async (body, signal) => {
        try {
            const request = body;
            const response = await client.chat.completions.create(request, { signal }).asResponse();
            return { status: response.status, headers: response.headers, body: await response.text() };
        }
        catch (error) {
            if (error instanceof openai__WEBPACK_IMPORTED_MODULE_0__/* .APIError */ .LG && error.status && error.headers) {
                return { status: error.status, headers: error.headers, body: error.error.body };
            }
            const root = rootCause(error);
            if (root instanceof _failure_js__WEBPACK_IMPORTED_MODULE_3__/* .JudgeFault */ .Y)
                throw root;
            return { lost: (0,_errors_js__WEBPACK_IMPORTED_MODULE_1__/* .codeOf */ .$N)(root) ?? (0,_errors_js__WEBPACK_IMPORTED_MODULE_1__/* .messageOf */ .bD)(root) };
        }
    };
}
/**
 * Replaces the library's headers, to which it adds OPENAI_ORG_ID and the like whatever the endpoint, and follows
 * no redirect, which would take secret headers elsewhere. The body is read here, under the limit on its size.
 */
async function fetchWhole(url, init, endpoint) {
    const headers = { "content-type": "application/json", "user-agent": "tiergate", ...endpoint.headers };
    const response = await fetch(url, { ...init, headers, redirect: "manual" });
    if (!response.body)
        return response;
    const chunks = [];
    let bytes = 0;
    for await (const chunk of response.body) {
        bytes += chunk.length;
        chunks.push(chunk);
        if (bytes <= _limits_js__WEBPACK_IMPORTED_MODULE_2__/* .LIMITS */ .b1.judgeReplyBytes)
            continue;
        const problem = `The judge's reply is over the limit of ${(0,_limits_js__WEBPACK_IMPORTED_MODULE_2__/* .describeBytes */ .nI)(_limits_js__WEBPACK_IMPORTED_MODULE_2__/* .LIMITS */ .b1.judgeReplyBytes)}.`;
        throw new _failure_js__WEBPACK_IMPORTED_MODULE_3__/* .JudgeFault */ .Y("judge_invalid_reply", `${problem} Check base_url, or set max_output_tokens.`);
    }
    return new Response(Buffer.concat(chunks), response);
}
function rootCause(error) {
    return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}


/***/ })

};

import{createRequire as bundleRequire}from"node:module";const require=bundleRequire(import.meta.url);
function progressLines(write){return({phase,done,total})=>{let step=total===void 0?5e3:Math.ceil(total/4);done===0||done%step!==0&&done!==total||write(total===void 0?`${phase}: ${done} traces`:`${phase}: ${done} of ${total}`)}}export{progressLines};

/**
 * What each Node process of the agent loads first. Node 20 ignores the proxy variables, and later versions ignore them
 * for a client with an `http.Agent` of its own, such as Stripe's. It needs no package, so nothing has to be installed.
 */
export const PRELOAD: string = String.raw`
const [http, https, net, tls] = ["http", "https", "net", "tls"].map((name) => require("node:" + name));
const { HTTPS_PROXY, NO_PROXY = "" } = process.env;
const proxy = HTTPS_PROXY?.startsWith("http://tiergate:") && new URL(HTTPS_PROXY);

function isDirect(host, port) {
  if (host === proxy.hostname && String(port) === proxy.port) return true;
  const covers = (entry) =>
    entry === "*" || [host, host + ":" + port].some((name) => ("." + name).endsWith("." + entry.replace(/^\*?\./, "")));
  return NO_PROXY.toLowerCase().split(/[\s,]+/).filter(Boolean).some(covers);
}

function tunnel(host, port, done) {
  const target = (net.isIPv6(host) ? "[" + host + "]" : host) + ":" + port;
  const login = Buffer.from(proxy.username + ":" + proxy.password).toString("base64");
  const socket = net.connect({ host: proxy.hostname, port: proxy.port, noDelay: true });
  socket.write("CONNECT " + target + " HTTP/1.1\r\nHost: " + target + "\r\nProxy-Authorization: Basic " + login + "\r\n\r\n");
  socket.once("error", done).once("data", (reply) => {
    if (!/^HTTP\/1\.1 200 /.test(reply)) return socket.destroy(new Error("Tiergate's proxy refused the connection."));
    done(null, socket.off("error", done));
  });
}

function routeAgents({ prototype }, isSecure) {
  const connect = prototype.createConnection;
  prototype.createConnection = function (options, done) {
    const { host, port, socketPath, ca, cert, pfx } = options;
    const hasOwnWay = socketPath || ca || cert || pfx || this.options?.proxyEnv || typeof done !== "function";
    if (hasOwnWay || !host || isDirect(host, port)) return connect.apply(this, arguments);
    tunnel(host, port, (error, socket) => {
      if (error) return done(error);
      done(null, isSecure ? connect.call(this, { ...options, socket }) : socket);
    });
  };
}

function connectForFetch({ hostname, protocol, port: given }, done) {
  const [host, port] = [hostname.replace(/^\[|\]$/g, ""), given || (protocol === "https:" ? 443 : 80)];
  const when = (event, socket, next) => socket.once("error", done).once(event, () => next(null, socket.off("error", done)));
  const secure = (error, socket) => {
    if (error || protocol !== "https:") return done(error, socket);
    const servername = net.isIP(host) ? undefined : host;
    when("secureConnect", tls.connect({ socket, host, servername, ALPNProtocols: ["http/1.1"] }), done);
  };
  if (isDirect(host, port)) when("connect", net.connect({ host, port, noDelay: true }), secure);
  else tunnel(host, port, secure);
}

if (proxy) {
  routeAgents(http.Agent, false);
  routeAgents(https.Agent, true);
  // This loads Node's own copy of undici, which then sets the dispatcher that fetch uses.
  void globalThis.Response;
  const key = Symbol.for("undici.globalDispatcher.1");
  const Dispatcher = globalThis[key]?.constructor;
  if (Dispatcher?.name === "Agent") globalThis[key] = new Dispatcher({ connect: connectForFetch });
}
`;

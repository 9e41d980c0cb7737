// A certificate authority for one run. Its key never leaves this process, and only the agent is told to trust it.

import "reflect-metadata";
import { KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import { createSecureContext, type SecureContext } from "node:tls";
import * as x509 from "@peculiar/x509";
import { memoize } from "../../text/keys.js";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
/** An agent under test may run with a faked clock. */
const VALID_MS = 365 * 86_400_000;

export interface Authority {
  /** Its own certificate, as PEM. */
  certificate: string;
  /** What a server needs to pass for this host. */
  contextFor: (hostname: string) => Promise<SecureContext>;
}

export async function createAuthority(): Promise<Authority> {
  const crypto = webcrypto as Parameters<typeof x509.cryptoProvider.set>[1];
  const newKeys = (): Promise<webcrypto.CryptoKeyPair> =>
    webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const [own, servers] = [await newKeys(), await newKeys()];
  const issuer = "CN=Tiergate for one run";
  // Python 3.13 refuses a certificate that lacks the key identifiers or the key's usage.
  const issue = async (subject: string, keys: webcrypto.CryptoKeyPair, extensions: x509.Extension[]) => {
    const certificate = await x509.X509CertificateGenerator.create(
      {
        subject,
        issuer,
        notBefore: new Date(Date.now() - VALID_MS),
        notAfter: new Date(Date.now() + VALID_MS),
        signingAlgorithm: ALGORITHM,
        publicKey: keys.publicKey,
        signingKey: own.privateKey,
        extensions: [
          ...extensions,
          await x509.SubjectKeyIdentifierExtension.create(keys.publicKey, false, crypto),
          await x509.AuthorityKeyIdentifierExtension.create(own.publicKey, false, crypto),
        ],
      },
      crypto,
    );
    return certificate.toString("pem");
  };
  const key = KeyObject.from(servers.privateKey).export({ type: "pkcs8", format: "pem" });
  return {
    certificate: await issue(issuer, own, [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ]),
    contextFor: memoize(async (hostname) => {
      const cert = await issue("O=Tiergate", servers, [
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        new x509.SubjectAlternativeNameExtension([{ type: isIP(hostname) ? "ip" : "dns", value: hostname }]),
      ]);
      return createSecureContext({ key, cert });
    }),
  };
}

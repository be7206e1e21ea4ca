import { text } from '../platform-object.js';
import { listCall, replyOf } from './reply.js';

/** Settings of a request that change nothing that is listed. */
const SETTINGS = [
  'setBasicAuth', 'setAuthenticationProfile', 'setRequestorProfile', 'setMutualAuth', 'setMIDServer', 'setEccParameter', 'setEccCorrelator', 'setEccTopic',
  'setHttpTimeout', 'setLogLevel', 'setRequestBodyFromAttachment', 'setRequestBodyFromStream', 'saveResponseBodyAsAttachment', 'disableForcedVariableSubstitution',
  'setSOAPAction', 'setWSSecurity', 'setWSSecurityUsernameToken', 'setWSSecurityX509Token',
];

/** An outbound REST or SOAP message. */
export class RESTMessageV2 {
  readonly #named: string;
  readonly #headers: Record<string, string> = {};
  readonly #variables = new Map<string, string>();
  #method = '';
  #endpoint = '';
  #body = '';

  constructor(message?: unknown, method?: unknown) {
    this.#named = [message, method].map(text).filter(Boolean).join(' / ');
  }

  #filled(template: string): string { return template.replace(/\$\{(\w+)\}/g, (slot, name: string) => this.#variables.get(name) ?? slot); }

  setHttpMethod(method: unknown): void { this.#method = text(method).toUpperCase(); }
  setEndpoint(endpoint: unknown): void { this.#endpoint = text(endpoint); }
  setRequestBody(body: unknown): void { this.#body = text(body); }
  setRequestHeader(name: unknown, value: unknown): void { this.#headers[text(name)] = text(value); }
  setStringParameter(name: unknown, value: unknown): void { this.#variables.set(text(name), text(value)); }
  setStringParameterNoEscape(name: unknown, value: unknown): void { this.setStringParameter(name, value); }
  getEndpoint(): string { return this.#filled(this.#endpoint); }
  getRequestBody(): string { return this.#filled(this.#body); }
  getRequestHeader(name: unknown): string | null { return this.#headers[text(name)] ?? null; }
  getRequestHeaders(): Record<string, string> { return { ...this.#headers }; }

  setQueryParameter(name: unknown, value: unknown): void {
    if (this.#endpoint) this.#endpoint += `${this.#endpoint.includes('?') ? '&' : '?'}${encodeURIComponent(text(name))}=${encodeURIComponent(text(value))}`;
  }

  execute(): object {
    // A query string or a user name in the address may hold a secret.
    const address = this.getEndpoint().replace(/[?#].*/s, '').replace(/\/\/[^/]*@/, '//');
    const target = [this.#method, address || `the message "${this.#named}"`].filter(Boolean).join(' ');
    listCall('http', `An HTTP request is sent: ${target}.`, address || this.#named);
    return replyOf(target);
  }

  executeAsync(): object { return this.execute(); }
}

for (const name of SETTINGS) Object.defineProperty(RESTMessageV2.prototype, name, { value: () => {} });

export class GlideEmailOutbound {
  readonly #recipients: string[] = [];
  #subject = '';

  addRecipient(address: unknown): void { this.#recipients.push(text(address)); }
  addAddress(_: unknown, address: unknown): void { this.addRecipient(address); }
  setSubject(subject: unknown): void { this.#subject = text(subject); }
  getSubject(): string { return this.#subject; }
  save(): void { listCall('email', `The mail "${this.#subject}" is sent to ${this.#recipients.join(', ') || 'nobody'}.`, this.#subject); }
}

for (const name of ['setBody', 'setFrom', 'setReplyTo']) Object.defineProperty(GlideEmailOutbound.prototype, name, { value: () => {} });

// What the names that a script does not declare stand for.
import { JAVA_ROOTS } from '../../../scripts/known-names.js';
import { isApplication, needsPrefix, notAllowed, REFUSED_NAMES } from '../global-only.js';
import type { LoadedInclude } from '../host/language.js';
import { act, call, globals, state } from './bridge.js';
import { refuse } from './scope.js';
import { JAVA, providesJava } from './utilities/java.js';

type Members = Record<string, unknown>;

export const exported = new Map<string, Members>();
/** The globals of the Glide API, before any script has added its own. */
export const provided = new Set<string>();
/** Those of them that are script includes on the platform, for sources that lack the include. */
export const standIns = new Map<string, unknown>();
/** What we provide of the platform's scopes, such as `sn_ws`. */
export const scopes = new Map<string, object>();

const resolved = new Map<string, unknown>();
/** A loaded global include is a global variable, which another scope must not see as its own. */
const includeNames = new Set<string>();

function exportsOf(loaded: LoadedInclude): Members {
  if ('refusal' in loaded) return refuse(loaded.refusal, loaded.name);
  if ('error' in loaded) throw new Error(loaded.error);
  return exported.get(loaded.key) ?? {};
}

/** Replaces each function of a stock include that needs Java which we lack. */
function withFallbacks(own: unknown, standIn: unknown): unknown {
  if (Object(own) !== own) return own;
  const members = own as Members;
  for (const [name, ours] of Object.entries(standIn as Members)) {
    const paths = String(members[name]).matchAll(/__free\("([\w$.]+)"/g);
    const isLacking = ([, path = '']: string[]) =>
      path.includes('.') ? !providesJava(path) : path.startsWith('Glide') && !provided.has(path);
    if ([...paths].some(isLacking)) members[name] = ours;
  }
  if (standIn === standIns.get('AbstractAjaxProcessor')) tolerateNoRequest(members.prototype);
  return own;
}

/** The stock text reads a request that a rule does not have, which Rhino's old mode lets pass. */
function tolerateNoRequest(prototype: unknown): void {
  const members = Object(prototype) as Members;
  const { getParameter } = members;
  if (typeof getParameter !== 'function') return;
  members.getParameter = function (this: Members, name: unknown): unknown {
    return this.request ? getParameter.call(this, name) : undefined;
  };
}

/** A name that we provide, for which the instance or the script's own scope may have an include. */
function providedInclude(name: string, from: string, isBare: boolean, probing: boolean): unknown {
  if (isBare && isApplication(from)) {
    const own = act('ownInclude', name, from, from);
    if (own) return exportsOf(own)[name];
    if (probing) return undefined;
    const reason = standIns.has(name) ? needsPrefix(name, 'global', from) : notAllowed(name, from);
    return refuse(reason, name);
  }
  const own = act('ownInclude', name, 'global', from);
  return own ? withFallbacks(exportsOf(own)[name], standIns.get(name)) : standIns.get(name);
}

export function include(
  name: string,
  from: string,
  qualifier: string | null,
  probing = false,
): unknown {
  const key = `${from} ${qualifier} ${name}`;
  if (resolved.has(key)) return resolved.get(key);
  if ((standIns.has(name) || REFUSED_NAMES.has(name)) && (qualifier ?? 'global') === 'global') {
    const value = providedInclude(name, from, qualifier === null, probing);
    if (value !== undefined) resolved.set(key, value);
    return value;
  }
  const loaded = act('include', name, from, qualifier, probing);
  const found = loaded ? exportsOf(loaded) : {};
  // A scoped include's other declarations are visible to its own scope once it is loaded.
  for (const [other, value] of Object.entries(found)) {
    if (value !== undefined) resolved.set(`${from} ${qualifier} ${other}`, value);
  }
  if (loaded) includeNames.add(name);
  return found[name];
}

function namespace(name: string, from: string): object {
  const own = scopes.get(name) ?? {};
  return new Proxy(own, {
    get(_, key) {
      if (typeof key !== 'string' || key in own) return Reflect.get(own, key);
      const isPlatform = name === 'global' && provided.has(key) && !standIns.has(key);
      return isPlatform ? globals[key] : include(key, from, name);
    },
  });
}

/** `path` is the whole name, such as `Packages.java.util.ArrayList`. */
function javaRoot(path: string, from: string, probing: boolean): unknown {
  const [root = ''] = path.split('.');
  if (REFUSED_NAMES.has(root) && isApplication(from)) {
    return probing ? undefined : refuse(notAllowed(root, from), root);
  }
  return providesJava(path) ? JAVA[root] : act('include', path, from, null, probing);
}

/** @param scopeOf Gives the scope of the script that uses the name, which costs a stack trace. */
export function free(
  name: string,
  value: unknown,
  scopeOf: () => string,
  probing: boolean,
): unknown {
  const isDefined = value !== undefined || name in globals;
  const isStandIn = standIns.has(name);
  if (isDefined && !isStandIn && !includeNames.has(name) && !REFUSED_NAMES.has(name)) return value;
  const from = scopeOf();
  if (name.includes('.') || JAVA_ROOTS.has(name)) return javaRoot(name, from, probing);
  if (name === 'global' || /^(x|sn)_/.test(name)) return namespace(name, from);
  const isOurs = isStandIn && value === standIns.get(name);
  const isVisible = from === 'global' || (from === '' && !includeNames.has(name));
  return isDefined && isVisible && !isOurs ? value : include(name, from, null, probing);
}

/** In a module, the platform's scopes are imported. */
export function freeInModule(name: string, value: unknown): unknown {
  if (name.startsWith('sn_') && value === undefined && call('assumes', 'module_imports')) {
    refuse(`"${name}" is not defined in a module: import from @servicenow/glide/${name}.`, name);
  }
  // Stand-ins are known by their bare names, since nothing says how a module finds an include.
  return free(name, value, () => (standIns.has(name) ? '' : state.namespace), false);
}

export function requireFrom(path: string): (specifier: string) => unknown {
  return (specifier) => {
    const [, scope] = /^@servicenow\/glide(?:\/(\w+))?$/.exec(specifier) ?? [];
    if (specifier.startsWith('@servicenow/glide')) {
      return namespace(scope ?? 'global', state.namespace);
    }
    return exportsOf(call('module', String(specifier), path)).exports;
  };
}

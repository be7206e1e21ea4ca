import { deserialize, serialize } from 'node:v8';
import type {
  EmscriptenModuleLoader,
  EvalDetectModule,
  EvalFlags,
  HostRefId,
  IntrinsicsFlags,
  JSContextPointer,
  JSValuePointer,
  JSValueConstPointer,
  JSValueConstPointerPointer,
  OwnedHeapCharPointer,
  QuickJSEmscriptenModule,
} from '@jitl/quickjs-ffi-types';
import loader from '@jitl/quickjs-wasmfile-release-sync/emscripten-module';
import { QuickJSFFI } from '@jitl/quickjs-wasmfile-release-sync/ffi';
import { LIMITS } from '../limits.js';
import { partsInUse, STACK_BYTES, type MemoryPart } from './memory-parts.js';
import { API_FILE, type FileLine } from './stack.js';

const WASM_PAGE = 65_536;
const INITIAL_PAGES = 256;
/** QuickJS's `JS_EVAL_FLAG_BACKTRACE_BARRIER`. */
const BACKTRACE_BARRIER = 1 << 6;

/** The sandbox, or what it asked of the host, passed its memory limit. It cannot be used again. */
export class OutOfMemory extends Error {}

/** How a piece of code ended, as the guest describes it. */
export interface Completion {
  /** Its value, as a field would store it; null for undefined. */
  text: string | null;
  truthy: boolean;
  error?: { name: string; message: string; line: number; module?: FileLine };
}

export interface SandboxHost {
  /** The one door out of the sandbox: text in, text out. */
  call(request: string): string;
  shouldInterrupt(): boolean;
}

/**
 * The sandbox's memory with the Glide API loaded and no script run, and the places in it that the
 * host needs.
 */
interface Image {
  context: JSContextPointer;
  settle: JSValuePointer;
  argumentSlots: number;
  parts: MemoryPart[];
}

async function instantiate(
  wasmBinary: Uint8Array,
): Promise<[QuickJSEmscriptenModule, WebAssembly.Memory]> {
  // QuickJS's own memory limit does not hold in this build; the memory's maximum does.
  const wasmMemory = new WebAssembly.Memory({
    initial: INITIAL_PAGES,
    maximum: (LIMITS.sandboxMb << 20) / WASM_PAGE,
  });
  const load = loader as unknown as EmscriptenModuleLoader<QuickJSEmscriptenModule>;
  return [await load({ wasmBinary: wasmBinary as unknown as ArrayBuffer, wasmMemory }), wasmMemory];
}

/**
 * QuickJS, compiled to WebAssembly, with the Glide API loaded. It uses the C interface directly: a
 * call through the package's handle objects costs three times as much, and their lifetimes mean
 * nothing once memory is restored.
 */
export class Sandbox {
  private host: SandboxHost | undefined;
  private readonly ffi: QuickJSFFI;
  private readonly image: Image;
  private context: JSContextPointer;
  private view: Buffer = Buffer.alloc(0);
  private dirty = true;

  /** Builds a sandbox from the Glide API's code. The build does this once, and saves its memory. */
  static async load(wasmBinary: Uint8Array, guestCode: string): Promise<Sandbox> {
    return new Sandbox(...(await instantiate(wasmBinary)), guestCode);
  }

  /** Starts from saved memory, which takes a fraction of the time that loading the code does. */
  static async restore(wasmBinary: Uint8Array, saved: Uint8Array): Promise<Sandbox> {
    return new Sandbox(...(await instantiate(wasmBinary)), deserialize(saved) as Image);
  }

  private constructor(
    private readonly module: QuickJSEmscriptenModule,
    private readonly memory: WebAssembly.Memory,
    content: string | Image,
  ) {
    this.ffi = new QuickJSFFI(module);
    const firstArgument = (values: JSValueConstPointer) =>
      this.text(this.ffi.QTS_ArgvGetJSValueConstPointer(values, 0) as number as JSValuePointer);
    module.callbacks = {
      ...module.callbacks,
      callFunction: (_, _context, _this, _count, values) =>
        this.newString(this.host!.call(firstArgument(values))),
      shouldInterrupt: () => (this.host?.shouldInterrupt() ? 1 : 0),
      freeHostRef: () => {},
    };
    this.image = typeof content === 'string' ? this.install(content) : content;
    this.context = this.image.context;
  }

  private install(guestCode: string): Image {
    const { ffi } = this;
    const runtime = ffi.QTS_NewRuntime();
    ffi.QTS_RuntimeSetMaxStackSize(runtime, STACK_BYTES);
    ffi.QTS_RuntimeEnableInterruptHandler(runtime);
    const context = (this.context = ffi.QTS_NewContext(runtime, 0 as IntrinsicsFlags));
    const argumentSlots = this.module._malloc(8);
    ffi.QTS_SetProp(
      context,
      ffi.QTS_GetGlobalObject(context),
      this.newString('__host'),
      ffi.QTS_NewFunction(context, 'host', 1, false, 1 as HostRefId),
    );
    const failure = ffi.QTS_ResolveException(context, this.run(guestCode, API_FILE));
    if (failure) throw new Error(`The Glide API did not load: ${this.text(failure)}`);
    const settle = this.run('__takeSettle()', API_FILE);
    return { context, settle, argumentSlots, parts: partsInUse(this.module, this.memory) };
  }

  save(): Uint8Array {
    return serialize(this.image);
  }

  /** Growing the memory empties every view of it. */
  private get heap(): Buffer {
    return this.view.length > 0 ? this.view : (this.view = Buffer.from(this.memory.buffer));
  }

  get hasGrown(): boolean {
    return this.memory.buffer.byteLength > 2 * INITIAL_PAGES * WASM_PAGE;
  }

  /** Forgets everything that scripts did. No script may be running. */
  reset(host?: SandboxHost): void {
    this.host = host;
    if (!this.dirty) return;
    for (const part of this.image.parts) this.heap.set(part.bytes, part.start);
    this.dirty = false;
  }

  /**
   * Runs global code. It may be called again from within a host call.
   * @param standsAlone Its value is not wanted, and its stack traces end with it, which keeps them
   * cheap in a deep cascade.
   */
  evaluate(code: string, file: string, standsAlone = false): Completion {
    this.dirty = true;
    const value = this.run(code, file, standsAlone ? BACKTRACE_BARRIER : 0);
    const thrown = this.ffi.QTS_ResolveException(this.context, value);
    if (standsAlone && !thrown) {
      this.ffi.QTS_FreeValuePointer(this.context, value);
      return { text: null, truthy: false };
    }
    // Describing a value runs its `toString`, which can fail in turn.
    const described =
      this.describe(thrown || value, thrown !== 0) ??
      this.describe(this.ffi.QTS_GetTrue() as number as JSValuePointer, true);
    this.ffi.QTS_FreeValuePointer(this.context, value);
    if (thrown) this.ffi.QTS_FreeValuePointer(this.context, thrown);
    if (described === undefined) throw new OutOfMemory();
    return JSON.parse(described) as Completion;
  }

  private describe(value: JSValuePointer, thrown: boolean): string | undefined {
    const { ffi, context } = this;
    new Int32Array(this.memory.buffer, this.image.argumentSlots, 2).set([
      value,
      thrown ? ffi.QTS_GetTrue() : ffi.QTS_GetFalse(),
    ]);
    const result = ffi.QTS_Call(
      context,
      this.image.settle,
      ffi.QTS_GetUndefined(),
      2,
      this.image.argumentSlots as JSValueConstPointerPointer,
    );
    const failure = ffi.QTS_ResolveException(context, result);
    const text = failure ? undefined : this.text(result);
    ffi.QTS_FreeValuePointer(context, failure || result);
    return text;
  }

  private run(code: string, file: string, flags = 0): JSValuePointer {
    return this.withText(code, (pointer, length) =>
      this.ffi.QTS_Eval(
        this.context,
        pointer,
        length,
        file,
        0 as EvalDetectModule,
        flags as EvalFlags,
      ),
    );
  }

  private newString(text: string): JSValuePointer {
    return this.withText(text, (pointer) => this.ffi.QTS_NewString(this.context, pointer));
  }

  private withText<T>(text: string, use: (pointer: OwnedHeapCharPointer, length: number) => T): T {
    const length = Buffer.byteLength(text);
    const pointer = this.module._malloc(length + 1) as OwnedHeapCharPointer;
    if (pointer === 0) throw new OutOfMemory();
    this.heap[pointer + this.heap.write(text, pointer, length)] = 0;
    const result = use(pointer, length);
    this.module._free(pointer);
    return result;
  }

  private text(value: JSValuePointer): string {
    const pointer = this.ffi.QTS_GetString(this.context, value);
    if (pointer === 0) throw new OutOfMemory();
    const text = this.heap.toString('utf8', pointer, this.heap.indexOf(0, pointer));
    this.ffi.QTS_FreeCString(this.context, pointer);
    return text;
  }
}

import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isSlipwayError, messageOf } from '#core';
import { ignoreStatus } from '#kube';
import type { FullContext } from '#engine';
import { filesOf } from '../chart/survey.ts';
import { unpack } from '../chart/unpack.ts';
import { failsAlike, learnFromDifferences, learnFromQuote, type Conceal } from './derived-secrets.ts';
import type { Rendering } from './differences.ts';
import { secretNamedIn, withWrappedLookups, wrapperFor, type LookupAnswer } from './lookup-calls.ts';

// Helm does not say what a chart looks up. So a copy of the chart is rendered, whose `lookup` first names the Secrets
// that it finds, and then gives stand-ins for their values. Nothing of the copy is ever applied.

/** Renders against the cluster: the step's chart, or else this copy of it. */
type Render = (copy?: string) => Promise<Rendering>;

/** Each costs a rendering. What a chart makes of further ones is found by the stand-ins alone. */
const MOST_NAMED = 8;
const DEEPEST_SUBCHART = 10;
const NOTHING: Conceal = () => {};
const WRAPPER_FILE = 'templates/_slipway-lookup.tpl';
/** A chart may insist on a value's shape, or on a real certificate. Hardly any insists on the Secret being there. */
const STAND_INS: readonly LookupAnswer[] = [{ keepsSigns: false }, { keepsSigns: true }, 'absent'];

/** The Secrets that a chart reads with `lookup`, which the run would otherwise never see. */
export class LookedUpSecrets {
  readonly #subject: { readonly chart: string; readonly values: readonly string[] };
  readonly #render: Render;
  readonly #context: FullContext;
  #copy: Promise<string | undefined> | undefined;
  #conceal: Conceal | undefined;

  constructor(subject: { chart: string; values: readonly string[] }, render: Render, context: FullContext) {
    this.#subject = subject;
    this.#render = render;
    this.#context = context;
  }

  /** Masks them, and whatever the chart makes of them in its objects, its notes and its errors. */
  async learn(): Promise<void> {
    if (this.#context.hasCluster) this.#conceal ??= await this.#find();
  }

  /** Masks what another rendering has made of them. */
  conceal(rendering: () => Rendering): void {
    if (this.#conceal !== NOTHING) this.#conceal?.(rendering());
  }

  /** Nothing, where the chart does not render now. The command that is meant for real then says why. */
  async #find(): Promise<Conceal | undefined> {
    const copy = await (this.#copy ??= copyWithWrapper(this.#subject, this.#context));
    if (copy === undefined) return NOTHING;
    const known: string[] = [];
    while (known.length < MOST_NAMED) {
      const outcome = await this.#try(copy, { known });
      const name = typeof outcome === 'string' ? secretNamedIn(outcome) : undefined;
      if (name === undefined && known.length === 0) return typeof outcome === 'string' ? undefined : NOTHING;
      if (name === undefined) break;
      known.push(name);
      await this.#read(name);
    }

    const real = await this.#try();
    if (typeof real !== 'string') return this.#compare(real, copy);
    learnFromQuote(real, await this.#failureLike(real, copy), this.#context);
    return undefined;
  }

  async #compare(real: Rendering, copy: string): Promise<Conceal> {
    for (const [index, answer] of STAND_INS.entries()) {
      const other = await this.#try(copy, answer);
      if (typeof other !== 'string') return learnFromDifferences(real, other, index > 0, this.#context);
    }
    return learnFromDifferences(real, undefined, true, this.#context);
  }

  /** The message with which stand-ins fail in the same place, if any do. */
  async #failureLike(real: string, copy: string): Promise<string> {
    for (const answer of STAND_INS) {
      const other = await this.#try(copy, answer);
      if (typeof other === 'string' && failsAlike(real, other)) return other;
    }
    return '';
  }

  /** A rendering, or the message with which it fails. */
  async #try(copy?: string, answer?: LookupAnswer): Promise<Rendering | string> {
    if (copy && answer) await writeFile(join(copy, WRAPPER_FILE), wrapperFor(answer));
    try {
      return await this.#render(copy);
    } catch (error) {
      this.#context.signal.throwIfAborted();
      // The next command might get through, and print what this one has not seen.
      if (isSlipwayError(error) && error.code === 'UNREACHABLE') throw error;
      return messageOf(error);
    }
  }

  async #read(path: string): Promise<void> {
    const { kube, masking } = this.#context;
    const [namespace, name] = path.split('/');
    if (!namespace || !name) return;
    const secret = await kube.quietly().get(`secret/${name}`, { namespace }).catch(ignoreStatus(403));
    if (secret) masking.notice(secret);
  }
}

/** The folder of a copy with its subcharts unpacked. Nothing, where no `lookup` can be of a Secret. */
async function copyWithWrapper(
  { chart, values }: { chart: string; values: readonly string[] },
  context: FullContext,
): Promise<string | undefined> {
  const files = new Map<string, Buffer>();
  let looksUp = values.some((text) => withWrappedLookups(text) !== text);
  const take = async (name: string, content: Buffer, depth: number) => {
    if (name === '' || (/(^|\/)charts\/[^/]+\.tgz$/.test(name) && depth < DEEPEST_SUBCHART)) {
      // Helm says what is wrong with an archive.
      for (const [inner, bytes] of await unpack(content).catch(() => []))
        if (bytes.length > 0 && isInside(inner))
          await take(name ? `${name.slice(0, -'.tgz'.length)}/${inner}` : inner, bytes, depth + 1);
      return;
    }
    // With `tpl`, any file may be a template.
    const text = !name.endsWith('.md') && content.includes('lookup') ? content.toString() : '';
    const wrapped = withWrappedLookups(text);
    looksUp ||= wrapped !== text;
    files.set(name, wrapped === text ? content : Buffer.from(wrapped));
  };
  for await (const { name, content } of filesOf(chart)) await take(name, content, 0);
  if (!looksUp) return undefined;
  // Its rules are not meant for what was in an archive.
  files.delete('.helmignore');

  const folder = context.makeFolder();
  for (const [name, content] of files.set(WRAPPER_FILE, Buffer.alloc(0))) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

/** An archive's entry may lead out of the chart. */
function isInside(name: string): boolean {
  return name.split(/[/\\]/).every((part) => part !== '' && part !== '..');
}

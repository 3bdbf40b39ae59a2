import { inspect } from 'node:util';
import { isSlipwayError, messageOf } from '../errors.ts';
import type { Diagnosis } from '../events/diagnosis.ts';
import type { Reporter, Untimed } from '../events/events.ts';
import type { Failure, Kept, Removed } from '../events/result.ts';
import { asOwnOutput } from '../process/masked-output.ts';
import { Report } from '../report/report.ts';
import { Secrets } from '../secrets/secrets.ts';

/** The one way out of a run. Text is scrubbed here, so no reporter can see a secret. */
export class Journal {
  readonly secrets: Secrets;
  readonly removed: Removed[] = [];
  kept: Kept[] = [];
  report: Report | undefined;
  #reporter: Reporter | undefined;
  readonly #reported = new Set<string>();

  constructor(reporter: unknown, secrets = new Secrets()) {
    this.secrets = secrets;
    if (typeof reporter === 'function') this.#reporter = reporter as Reporter;
  }

  /** Starts a report in `folder`, which then gets every event too. */
  openReport(folder: string): void {
    this.report = new Report(folder, this.secrets);
  }

  readonly emit = (event: Untimed): void => {
    if ('object' in event && !this.#isNews(event)) return;
    const timed = Object.assign(this.#scrubbed(event), { time: Date.now() });
    if (timed.type === 'removed') this.removed.push({ id: timed.id, object: timed.object });
    if (timed.type === 'kept') this.kept.push({ id: timed.id, object: timed.object, reason: timed.reason });
    this.report?.record(timed);
    try {
      asOwnOutput(() => this.#reporter?.(timed));
    } catch (error) {
      // A broken reporter must not leave an install half done.
      process.emitWarning(`onEvent threw on a "${event.type}" event: ${messageOf(error)}`);
    }
    if (event.type === 'result') [this.#reporter, this.report] = [undefined, undefined];
  };

  /** Takes out of the result what was kept at the time, and has gone since. */
  retractKept(isGone: (kept: Kept) => boolean): void {
    this.kept = this.kept.filter((one) => !isGone(one));
  }

  /** One object may be met twice, as when Helm deletes it and its own turn in the record then comes. */
  #isNews(event: Untimed): boolean {
    const { size } = this.#reported;
    return this.#reported.add(JSON.stringify(event)).size > size;
  }

  #scrubbed(event: Untimed): Untimed {
    if (event.type === 'diagnosis')
      return { ...event, diagnoses: event.diagnoses.map((one) => this.toSafeDiagnosis(one)) };
    if (event.type === 'kept') return { ...event, reason: this.secrets.scrub(event.reason) };
    return 'message' in event ? { ...event, message: this.secrets.scrub(event.message) } : event;
  }

  toSafeDiagnosis({ cause, object, summary, evidence, hint }: Diagnosis): Diagnosis {
    const scrub = (text: string) => this.secrets.scrub(text);
    // A Secret often holds a plain word, such as the user "postgres", and the pod's name must survive that.
    const sentence = object ? summary.split(object).map(scrub).join(object) : scrub(summary);
    return { cause, object, summary: sentence, evidence: evidence.map(scrub), hint: scrub(hint) };
  }

  toFailure(error: unknown): Failure {
    return {
      code: isSlipwayError(error) ? error.code : 'STEP_FAILED',
      message: this.secrets.scrub(messageOf(error)),
    };
  }

  /** Node prints the cause of an uncaught error, so one that holds a secret is left out. */
  safeCause(error: unknown): ErrorOptions {
    const printed = inspect(error, { depth: 8, maxStringLength: null, breakLength: Infinity });
    return error === undefined || this.secrets.occurIn(printed) ? {} : { cause: error };
  }

  /** A copy of any value that is safe to print as JSON. */
  toShown(value: unknown): unknown {
    const replace = (_key: string, part: unknown) => (typeof part === 'bigint' ? String(part) : part);
    try {
      return value === undefined
        ? undefined
        : this.secrets.scrubData(JSON.parse(JSON.stringify(value, replace)));
    } catch {
      return '[not JSON]';
    }
  }
}

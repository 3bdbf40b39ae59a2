import { isSlipwayError, SlipwayError, type ErrorCode } from '../errors.ts';
import { clip, listSome } from '../text/phrases.ts';

/** A short name for a kind of fault, such as `'image-pull'`. Later releases may add causes. */
export type Cause = string;

/** Why something is stuck. */
export interface Diagnosis {
  readonly cause: Cause;
  /** Where it shows, such as `Pod/shop/app-5d9`. */
  readonly object: string;
  /** One sentence. It says "probably" where it infers. */
  readonly summary: string;
  /** The cluster's own words: statuses, events, and the end of a log. */
  readonly evidence: readonly string[];
  readonly hint: string;
}

/** A failure whose cause is known without a wait. The step's result has these as its diagnoses. */
export class DiagnosedError extends SlipwayError {
  readonly diagnoses: readonly Diagnosis[];

  constructor(code: ErrorCode, message: string, diagnoses: readonly Diagnosis[]) {
    super(code, message);
    this.diagnoses = diagnoses;
  }
}

/** Unlike `instanceof`, this also knows the errors of another copy of Slipway. */
export function diagnosesIn(error: unknown): readonly Diagnosis[] | undefined {
  return isSlipwayError(error) ? (error as Partial<DiagnosedError>).diagnoses : undefined;
}

/** With these, one cause fits in 25 lines of an 80-column terminal. */
const WIDTH = 76;
const EVIDENCE_ROWS = 12;

export function formatFindings(diagnosis: Diagnosis, others: readonly Diagnosis[] = []): string {
  return `  ${diagnosis.summary}\n${formatDetails(diagnosis, others)}`;
}

/** All but the summary, indented. */
export function formatDetails({ evidence, hint }: Diagnosis, others: readonly Diagnosis[] = []): string {
  const also = others.map((other) => `Also: ${other.summary}`);
  const lines = [...fitEvidence(evidence).map((line) => `  ${line}`), `Hint: ${hint}`];
  return [...lines, ...(also.length > 0 ? [listSome(also, 3, '\n  ')] : [])]
    .map((line) => `  ${line}`)
    .join('\n');
}

/** Keeps the first line, which is the decisive one, and as many of the last as fit, since a log ends in its cause. */
function fitEvidence(evidence: readonly string[]): string[] {
  const [first, ...rest] = evidence
    .flatMap((line) => line.split(/\r\n?|\n/))
    .map((line) => clip(line, 3 * (WIDTH - 10)));
  if (first === undefined) return [];
  const rowsOf = (line: string) => (line.length <= WIDTH ? 1 : Math.ceil(line.length / (WIDTH - 10)));
  let room = EVIDENCE_ROWS - rowsOf(first);
  const kept = rest.toReversed().filter((line) => (room -= rowsOf(line)) >= 0);
  return [first, ...(kept.length < rest.length ? ['…'] : []), ...kept.toReversed()];
}

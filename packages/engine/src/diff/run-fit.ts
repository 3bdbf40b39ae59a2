import { DiagnosedError, groupBy, Preview, type Node, type Session } from '#core';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import type { FullContext } from '../step/full-context.ts';
import {
  isToCheck,
  describeMisfit,
  findMisfits,
  inClusterOf,
  isKnownAhead,
  type FitQuestion,
  type StepMisfit,
} from './plan-fit.ts';
import { onlyApplies, type Proposal } from './proposal.ts';
import type { RunUnderWay } from './verify-plan.ts';

/** Checks that a run's pods will fit: all that are known before the first write, and any other before its step's. */
export class RunFit {
  readonly #run: RunUnderWay;
  readonly #session: Session;
  readonly #byId: ReadonlyMap<string, Node>;
  /** The steps whose changes are known whole. */
  readonly #known = new Map<Node, Proposal>();
  /** Those of them that nothing is left to find out about. */
  readonly #settled = new Set<Node>();
  readonly #warnings = new Set<string>();

  constructor(run: RunUnderWay, session: Session) {
    this.#run = run;
    this.#session = session;
    this.#byId = new Map(run.nodes.map((node) => [node.step.id, node]));
  }

  /** `proposals` are those of one cluster. It adds to the session's refusals. */
  async beforeRun(proposals: ReadonlyMap<Node, Proposal>, preview: Preview): Promise<void> {
    const known = [...proposals].filter(([node, proposal]) => isKnownAhead(node, proposal));
    // A step that is not known yet may take room, or bring what is missing.
    const isWhole = [...proposals].every(
      ([node, one]) => !onlyApplies(node) || one.state === 'skipped' || isKnownAhead(node, one),
    );
    for (const [node, proposal] of known) {
      this.#known.set(node, proposal);
      if (isWhole || !isToCheck(node, proposal)) this.#settled.add(node);
    }
    const checked = known.flatMap(([node, proposal]) => (isToCheck(node, proposal) ? node : []));
    const question = this.#question(checked, proposals, preview);
    const misfits =
      checked[0] && (await inClusterOf(checked[0], preview, (context) => findMisfits(question, context)));
    for (const [node, own] of groupBy(misfits ?? [], (one) => one.node)) {
      const refusal = this.#judge(own);
      if (refusal) this.#session.refusals.set(node, refusal);
    }
  }

  /** Throws if the step will not work. */
  async beforeStep(changesOf: () => Promise<readonly VerifiedChange[]>, context: FullContext): Promise<void> {
    const node = this.#byId.get(context.id);
    if (!node || this.#settled.has(node)) return;
    const proposal: Proposal = { changes: await changesOf(), state: 'complete' };
    this.#known.set(node, proposal);
    if (!isToCheck(node, proposal)) return;
    const { nodes, results } = this.#run;
    const here = new Map([...this.#known].filter(([{ cluster }]) => cluster === node.cluster));
    const preview = new Preview(nodes, this.#session, { results, isSilent: true });
    const refusal = this.#judge(await findMisfits(this.#question([node], here, preview), context));
    if (refusal) throw refusal;
  }

  #question(checked: readonly Node[], proposals: ReadonlyMap<Node, Proposal>, preview: Preview): FitQuestion {
    const { nodes, results } = this.#run;
    // A step may end, or become known, while the cluster is read. It counts as it was when the reading began.
    const ended = new Set(nodes.filter(({ step }) => results.has(step)));
    const known = new Set([...proposals.keys()].filter((node) => this.#known.has(node)));
    return {
      checked,
      proposals,
      nodes,
      preview,
      hasEnded: (node) => ended.has(node),
      isKnown: (node) => known.has(node),
    };
  }

  /** Warns of what is in doubt, and makes an error of the rest. */
  #judge(misfits: readonly StepMisfit[]): Error | undefined {
    for (const misfit of misfits.filter(({ doubt }) => doubt)) {
      const { summary } = misfit.diagnosis;
      if (this.#warnings.has(summary)) continue;
      this.#warnings.add(summary);
      this.#session.emit({ type: 'warning', id: misfit.node.step.id, message: describeMisfit(misfit) });
    }
    const diagnoses = misfits.flatMap(({ doubt, diagnosis }) => (doubt ? [] : diagnosis));
    const message =
      'it would never get ready, so it has changed nothing. --no-validate goes on all the same.';
    return diagnoses.length > 0 ? new DiagnosedError('NOT_READY', message, diagnoses) : undefined;
  }
}

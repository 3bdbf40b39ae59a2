import { randomUUID } from 'node:crypto';
import {
  commandLine,
  isGatedByVersion,
  known,
  optionsOf,
  productOf,
  restsOnInstalled,
  SlipwayError,
  type Evaluated,
  type Node,
  type Session,
  type StepSpec,
} from '#core';
import { isInstalled, readVersion, writeVersion, type Entries, type VersionEntry } from '#inventory';
import { describeMove, describeRefusal, planVersion, UNVERSIONED } from './plan-version.ts';
import { describeObjectors, objectorsTo, readUsage, type Objector } from './usage.ts';

/** Follows the installed version through one run. */
export class RunVersion {
  /** What the record said before this run. */
  stored: VersionEntry = {};
  decision = UNVERSIONED;
  /** The plan uses `installed()`. */
  isAsked = false;
  allowDowngrade = false;
  /** After `down`, the version is only that of the kept data. */
  isInstalled = false;
  readonly #session: Session;
  readonly #run = randomUUID().slice(0, 8);
  #gated: ReadonlySet<string> = new Set();
  /** The installs that need this one, and do not accept the plan's version. */
  #objectors: readonly Objector[] = [];
  #isAnnounced = false;
  /** The locked record, once this run has noted its version there as begun. */
  #begun: { entries: Entries; version: string; steps: Set<string> } | undefined;
  #hasRunSteps = false;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Whether the run must know the version before it starts. */
  get matters(): boolean {
    return this.isAsked || this.#product.version !== undefined || this.#session.settings.action !== undefined;
  }

  get #product() {
    return productOf(this.#session.plan);
  }

  learnPlan(nodes: readonly Node[]): void {
    const { outputs, notes } = optionsOf(this.#session.plan);
    this.#gated = new Set(nodes.filter(isGatedByVersion).map(({ step }) => step.id));
    this.isAsked =
      this.#gated.size > 0 ||
      restsOnInstalled([outputs, notes]) ||
      nodes.some(({ step, namespace }) =>
        restsOnInstalled(step.isLiteral ? namespace : [step.own, namespace]),
      );
  }

  /** A Job of such a step runs once for each occasion: a run of its action, or the way on from one version. */
  occasionOf(id: string): string | undefined {
    const { action, only } = this.#session.settings;
    if (action && only?.includes(id)) return `${action.name} ${this.#run}`;
    return this.#gated.has(id) ? `after ${this.stored.since ?? 'no version'}` : undefined;
  }

  /** The record says so, since the Job itself may be gone: `down` removes it, and an action replaces it. */
  hasHadOccasion(id: string): boolean {
    return !this.#session.settings.action && this.stored.begun?.finished?.includes(id) === true;
  }

  /** Without `entries`, nothing is installed. */
  async see(entries: Entries | undefined): Promise<void> {
    this.stored = entries ? readVersion(entries, this.#session) : {};
    // A value that is made from a secret is masked as a whole, and may have one of these in it.
    for (const one of [this.#product.version, this.stored.version, this.stored.begun?.version])
      if (one !== undefined) this.#session.secrets.disclose(one);
    this.isInstalled = entries !== undefined && isInstalled(entries.all);
    this.decision = await planVersion(this.stored, this.#product, this);
    const { version, isUpgrade, moves } = this.decision;
    // Within another run, the step that needs this plan has asked them.
    const usage = entries && moves && !this.#session.outer && readUsage(entries, this.#session);
    this.#objectors = usage ? await objectorsTo(this.#product.version, usage) : [];
    this.#session.installed = known({ version, isUpgrade });
  }

  /** Why the run must not take place, as far as the record has been seen. */
  get refusal(): SlipwayError | undefined {
    const { action, instance } = this.#session.settings;
    const [{ refusal }, { version: own }] = [this.decision, this.#product];
    if (!action && !refusal && this.#objectors.length > 0)
      return new SlipwayError(
        'CONFLICT',
        `"${instance}" is a prerequisite, and would move to ${own ?? 'no version'}, but ${describeObjectors(this.#objectors)}. Widen "accept" there and run that plan, or remove that install.`,
      );
    if (!action) return refusal && describeRefusal(refusal, this.#product);
    if (!this.isInstalled)
      return new SlipwayError(
        'NOT_FOUND',
        `"${instance}" is not installed, so "${action.name}" has nothing to act on. Run "${commandLine('up')}" first.`,
      );
    const { version, begun } = this.stored;
    if (own === version || (begun !== undefined && own === begun.version)) return undefined;
    const [theirs, ours] = [version ?? begun?.version, own].map((one) => one ?? 'no version');
    return new SlipwayError(
      'WRONG_VERSION',
      `The install has ${theirs}, and this plan has ${ours}. Run "${action.name}" with the version that is installed.`,
    );
  }

  /** Throws the refusal, and otherwise says where the run is going. */
  assertAllowed(): void {
    const { refusal, stored } = this;
    if (refusal) throw refusal;
    if (!this.decision.moves || this.#isAnnounced || this.#session.settings.action) return;
    this.#isAnnounced = true;
    const { version: to } = this.#product;
    const message = `Version ${describeMove(stored, to)}`;
    this.#session.emit({ type: 'version', from: stored.version, to, message });
  }

  /** Decides again under the lock, and notes the version as begun. The caller writes the record. */
  async begin(entries: Entries): Promise<void> {
    const [before, since] = [this.decision, this.stored.since];
    await this.see(entries);
    const { version, isUpgrade, moves, leads } = this.decision;
    const hasChanged =
      version !== before.version || isUpgrade !== before.isUpgrade || since !== this.stored.since;
    if (this.isAsked && hasChanged && !this.refusal)
      throw new SlipwayError(
        'WRONG_VERSION',
        'the installed version is not the one that this run has started from. Run it again.',
      );
    this.assertAllowed();
    const { version: own } = this.#product;
    if (!moves || !leads || own === undefined || own === version) return;
    this.#begun = { entries, version: own, steps: new Set(this.stored.begun?.steps) };
    this.#writeBegun();
  }

  /** Notes a step that has changed something, or is about to. Resolves when that is stored. */
  noteStep(id: string): Promise<void> | undefined {
    this.#hasRunSteps = true;
    if (!this.#begun || this.#begun.steps.has(id)) return undefined;
    this.#begun.steps.add(id);
    this.#writeBegun();
    return this.#begun.entries.flush();
  }

  /** After a whole run that has succeeded. Returns the move, if there was one. */
  settle(entries: Entries): string | undefined {
    const [{ name: plan, version, description }, { moves }] = [this.#product, this.decision];
    const since = moves ? version && new Date().toISOString() : this.stored.since;
    writeVersion(entries, { plan, description, version, since }, this.#session);
    this.#begun = undefined;
    return moves ? describeMove(this.stored, version) : undefined;
  }

  /** For an upgrade that has not succeeded. One that has ended before any change has begun nothing. */
  conclude(results: ReadonlyMap<StepSpec, Evaluated> | undefined, hasRemoved: boolean): void {
    if (!this.#begun) return;
    if (!this.#hasRunSteps && !hasRemoved)
      return writeVersion(this.#begun.entries, this.stored, this.#session);
    const { steps } = this.#begun;
    this.#writeBegun(
      [...(results?.keys() ?? [])].flatMap(({ id }) => (this.#gated.has(id) && steps.has(id) ? id : [])),
    );
  }

  #writeBegun(justFinished: readonly string[] = []): void {
    if (!this.#begun) return;
    const { entries, version, steps } = this.#begun;
    const finished = [...new Set([...(this.stored.begun?.finished ?? []), ...justFinished])];
    const begun = { version, steps: [...steps], ...(finished.length > 0 && { finished }) };
    writeVersion(entries, { plan: this.#product.name, ...this.stored, begun }, this.#session);
  }
}

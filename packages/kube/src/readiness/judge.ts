import { connectionOf } from '../client/kube-client.ts';
import type { Kube } from '../client/kube.ts';
import { isBuiltInGroup } from '../objects/built-in-kinds.ts';
import { groupKind, type KindRef, type KubeObject } from '../objects/object.ts';
import { expectationOf } from './custom/answer.ts';
import { NO_SIGNAL } from './custom/conventions.ts';
import { hasDefaultStatus, mayHaveDefaultStatus, withoutStatus } from './custom/default-status.ts';
import { doubtOldStatus, judgeSilence } from './custom/patience.ts';
import { crdVersionOf, isUnusedLateClaim, playedKinds, reportsOf, runsNoOperator } from './from-cluster.ts';
import { isLoadBalancer, loadBalancerReadiness } from './load-balancer.ts';
import { readiness } from './readiness.ts';
import { ready, type Judgement, type Readiness } from './status/verdict.ts';

/** A kind is listed as played once its controller has met an object, so the list is soon out of date. */
const PLAYED_FRESH_MS = 1000;

interface Surroundings {
  readonly kube: Kube;
  readonly sandbox: boolean;
  hasOwnRule(this: void, kind: KindRef): boolean;
}

/** Adds to an object's own verdict what only the cluster can tell. `up`, `waitFor` and `status` all go by it. */
export class Judge {
  readonly #context: Surroundings;
  readonly #versions = new Map<string, ReturnType<typeof crdVersionOf>>();
  #hasNoOperator: Promise<boolean> | undefined;
  #played: { kinds: Promise<string[]>; at: number } | undefined;

  constructor(context: Surroundings) {
    this.#context = context;
  }

  /** For an object that a step has applied. Its state is never `unknown`. */
  async applied(object: KubeObject, verdict: Readiness): Promise<Judgement> {
    const { kube, sandbox, hasOwnRule } = this.#context;
    const { live, own } = await this.#asWritten(object, verdict);
    if (own.state === 'pending' && (await isUnusedLateClaim(kube, live)))
      return ready('it is bound when a pod uses it');
    if (own.state === 'ready') return this.#doubt(live, own, {});

    const isUnanswered =
      !isBuiltInGroup(live.apiVersion) &&
      !live.status &&
      !live.metadata.deletionTimestamp &&
      !hasOwnRule(live);
    if (isUnanswered && (await (this.#hasNoOperator ??= runsNoOperator(kube))))
      return ready('no operator runs in a sandbox');
    // A test may play some other controller, so silence in a sandbox is no sign that one is still at work.
    const isUnplayed = sandbox && isUnanswered && !(await this.#isPlayed(live));
    if (own.state !== 'unknown' && !isUnplayed) return own;
    const expected = own.state === 'unknown' ? await this.#expectationOf(live) : 'possible';
    const expectation = isUnplayed && expected !== 'never' ? 'unlikely' : expected;
    return judgeSilence(live, isUnplayed ? NO_SIGNAL : own, expectation, await serverTimeOf(kube));
  }

  /** For an object that a step only waits for. It was asked for by name, so no lack of a sign lets it pass. */
  async awaited(object: KubeObject, verdict: Readiness, how: { orSameSecond: boolean }): Promise<Judgement> {
    const { live, own } = await this.#asWritten(object, verdict);
    if (own.state === 'unknown' && (await this.#expectationOf(live)) === 'never') return ready('exists');
    return own.state === 'ready' ? this.#doubt(live, own, how) : own;
  }

  /** Whether nobody has written its status, which is only its CRD's default. */
  async hasDefaultStatus(live: KubeObject): Promise<boolean> {
    return mayHaveDefaultStatus(live) && hasDefaultStatus(live, await this.#versionOf(live));
  }

  /** A default counts only where it says "not yet", since then a controller is sure to change it. */
  async #asWritten(object: KubeObject, own: Readiness): Promise<{ live: KubeObject; own: Readiness }> {
    if (this.#context.hasOwnRule(object) || !(await this.hasDefaultStatus(object)))
      return { live: object, own };
    const live = withoutStatus(object);
    return { live, own: own.state === 'pending' ? own : readiness(live) };
  }

  async #doubt(live: KubeObject, own: Readiness, how: { orSameSecond?: boolean }): Promise<Judgement> {
    const { kube, hasOwnRule } = this.#context;
    if (hasOwnRule(live)) return own;
    if (isLoadBalancer(live))
      return loadBalancerReadiness(live, await reportsOf(kube, live), await serverTimeOf(kube));
    return isBuiltInGroup(live.apiVersion) ? own : doubtOldStatus(live, own, await serverTimeOf(kube), how);
  }

  async #isPlayed(live: KubeObject): Promise<boolean> {
    if (!this.#played || performance.now() - this.#played.at > PLAYED_FRESH_MS)
      this.#played = { kinds: playedKinds(this.#context.kube), at: performance.now() };
    return (await this.#played.kinds).includes(groupKind(live));
  }

  async #expectationOf(live: KubeObject) {
    return expectationOf(live, await this.#versionOf(live));
  }

  #versionOf(live: KubeObject) {
    const key = `${live.apiVersion} ${live.kind}`;
    const version = this.#versions.get(key) ?? crdVersionOf(this.#context.kube, live);
    this.#versions.set(key, version);
    return version;
  }
}

/** An object's times are by the server's clock, which may not be ours. This is up to a second behind it. */
export async function serverTimeOf(kube: Kube): Promise<number> {
  return (await connectionOf(kube)).transport.serverTime || Date.now();
}

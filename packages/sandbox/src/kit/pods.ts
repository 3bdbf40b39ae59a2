import type { RequestListener } from 'node:http';
import * as v from 'valibot';
import {
  durationOption,
  nonEmptyString,
  optional,
  required,
  stringOption,
  toMilliseconds,
  wholeNumber,
  type Duration,
} from '#core';
import type { PodScript } from '../kubelet/kubelet.ts';
import type { CommandHandler, StandIn } from '../kubelet/streams.ts';
import type { Pod, Symptom } from '../kubelet/trouble.ts';
import { assertOptions } from '../shared/assert-options.ts';
import { select, SELECTOR_SCHEMAS, type PodSelector } from './pod-selector.ts';

/**
 * Some pods, both those that run now and those still to come. Each call replaces the one before, and returns
 * the same pods, so that they can be told to `recover()` later.
 */
export interface ScriptedPods {
  /** Each takes this long to get ready, or to finish if it is a Job's. Default: until `recover()`. */
  slow(duration?: Duration): ScriptedPods;
  /** Each takes this long to pull its image. Default: until `recover()`. */
  slowPull(duration?: Duration): ScriptedPods;
  /** They run, and their readiness probe fails. */
  neverReady(options?: { log?: string }): ScriptedPods;
  /** They crash, and restart once a second. A Job's pod fails, and its Job with it. */
  crash(options?: CrashOptions): ScriptedPods;
  /** They cannot start, for a reason of the kubelet's, such as `'ErrImagePull'` or `'CreateContainerError'`. */
  cannotStart(reason: string, message?: string): ScriptedPods;
  /** They get ready after all. A pod that has failed stays failed. */
  recover(): ScriptedPods;
  /** Answers the HTTP requests that come through a tunnel. It stays, whatever else they are told. */
  serve(listener: RequestListener): ScriptedPods;
  /** Plays the commands of `kube.exec`. It stays too. */
  exec(handler: CommandHandler): ScriptedPods;
}

/** How the container of a scripted pod crashes. */
export interface CrashOptions {
  /** What the API server serves as the container's log. */
  log?: string;
  /** Default: 1. */
  exitCode?: number;
  /** Such as `'OOMKilled'`. Default: `'Error'`. */
  reason?: string;
}

/** What a pod shows once it has been under a script for so long. */
type Course = (elapsedMs: number) => (Symptom & { readonly log?: string | undefined }) | undefined;

interface Script {
  readonly selector: PodSelector;
  readonly course: Course;
  /** When each pod came under it, by UID. */
  readonly since: Map<string | undefined, number>;
}

const textOption = optional('a string', v.string());

/** The scripts of one sandbox. Where several choose a pod, the one that was given last wins. */
export class PodScripts implements PodScript {
  readonly #scripts = new Map<ScriptedPods, Script>();

  readonly #standIns: (StandIn & { selector: PodSelector })[] = [];

  standInFor(pod: Pod): StandIn {
    const chosen = this.#standIns.filter(({ selector }) => select(pod, selector) !== undefined);
    return chosen.reduce<StandIn>((all, one) => ({ ...all, ...one }), {});
  }

  troubleOf(pod: Pod) {
    for (const { selector, course, since } of [...this.#scripts.values()].toReversed()) {
      const container = select(pod, selector);
      if (container === undefined) continue;
      const start = since.get(pod.metadata.uid) ?? performance.now();
      since.set(pod.metadata.uid, start);
      const symptom = course(performance.now() - start);
      return symptom && { ...symptom, container };
    }
    return undefined;
  }

  choose(selector: PodSelector): ScriptedPods {
    assertOptions('pods()', selector, SELECTOR_SCHEMAS);
    const follow = (course: Course) => {
      this.#scripts.delete(pods);
      this.#scripts.set(pods, { selector, course, since: new Map() });
      return pods;
    };
    const standIn = (name: keyof StandIn, handler: unknown) => {
      assertOptions(`${name}()`, { handler }, { handler: required('a function', v.function()) });
      this.#standIns.push({ selector, [name]: handler });
      return pods;
    };
    const pods: ScriptedPods = {
      serve: (listener) => standIn('serve', listener),
      exec: (handler) => standIn('exec', handler),
      slow: (duration) => follow(lasting('slow()', duration, { is: 'starting' })),
      slowPull: (duration) => follow(lasting('slowPull()', duration, { is: 'pulling' })),
      neverReady(options = {}) {
        assertOptions('neverReady()', options, { log: textOption });
        return follow(() => ({ is: 'unready', log: options.log }));
      },
      crash(options = {}) {
        const exitCodeOption = optional('a whole number', wholeNumber(0));
        assertOptions('crash()', options, {
          log: textOption,
          exitCode: exitCodeOption,
          reason: stringOption,
        });
        const { log, exitCode = 1, reason = 'Error' } = options;
        return follow((ms) => ({
          is: 'crashing',
          log,
          exitCode,
          reason,
          restarts: 1 + Math.floor(ms / 1000),
        }));
      },
      cannotStart(reason, message) {
        const schemas = { reason: required('a word of the kubelet', nonEmptyString), message: textOption };
        assertOptions('cannotStart()', { reason, message }, schemas);
        return follow(() => ({ is: 'waiting', reason, message }));
      },
      recover: () => follow(() => undefined),
    };
    return pods;
  }
}

function lasting(caller: string, duration: Duration | undefined, symptom: Symptom): Course {
  assertOptions(caller, { duration }, { duration: durationOption });
  const limitMs = duration === undefined ? Infinity : toMilliseconds(duration);
  return (elapsedMs) => (elapsedMs < limitMs ? symptom : undefined);
}

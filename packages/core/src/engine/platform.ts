import type { OptionSchemas } from '../step/definition.ts';
import type { Run } from './run.ts';
import type { SessionOpener } from './session.ts';

/** What steps run on. To the core a cluster is an opaque target, and the platform gives it meaning. */
export interface Platform extends SessionOpener {
  /** The options that it adds to a plan, and to a run. */
  readonly planOptions: OptionSchemas;
  readonly runOptions: OptionSchemas;
  /** The run's options that make no sense for what is asked, and are refused. */
  readonly refused?: readonly string[];
  /** An output for the cluster of the steps that have no other. */
  readonly callerCluster?: unknown;
  /** Told of a run that has its inputs. It throws if the run must not take place. */
  start?(run: Run): Promise<void>;
  /** Ends a run in which every step got ready, by pruning. */
  finish(run: Run): Promise<void>;
}

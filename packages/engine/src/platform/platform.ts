import * as v from 'valibot';
import {
  booleanOption,
  diagnosesOption,
  durationOption,
  functionOption,
  isOutput,
  namespaceOption,
  nonEmptyString,
  optional,
  stringOption,
  type Platform,
} from '#core';
import { isCluster } from '#kube';
import type { KubernetesOptions } from '../session/options.ts';
import { asBundled } from '../sources/bundled.ts';
import { isResourceHandler } from '../step/define-handler.ts';
import { nestIn } from './nest.ts';
import type { PlatformParts } from './parts.ts';
import { OpenKubernetes } from './open-kubernetes.ts';

const choiceSchema = v.strictObject({
  context: v.optional(nonEmptyString),
  kubeconfig: v.optional(nonEmptyString),
});

/** Gives the core's opaque targets their meaning: Kubernetes clusters. */
export function kubernetes(options: KubernetesOptions, parts: PlatformParts): Platform {
  const { sandbox } = parts;
  return {
    planOptions: {
      readiness: optional('an object of functions by kind', v.record(v.string(), v.function())),
      diagnoses: diagnosesOption,
      stateNamespace: namespaceOption,
      files: optional('a list of paths', v.array(nonEmptyString)),
      images: optional('a list of image references', v.array(nonEmptyString)),
      handlers: optional('a list of what defineHandler() returns', v.array(v.custom(isResourceHandler))),
    },
    runOptions: {
      sandbox: booleanOption,
      upgrade: booleanOption,
      adopt: booleanOption,
      allowDowngrade: booleanOption,
      prune: booleanOption,
      confirmPrune: functionOption,
      purge: booleanOption,
      validate: booleanOption,
      lockFile: stringOption,
      frozen: booleanOption,
      offline: booleanOption,
      rotate: optional('an id, or a list of ids', v.union([nonEmptyString, v.array(nonEmptyString)])),
      lockTimeout: durationOption,
      cluster: optional(
        '{ context, kubeconfig } or a cluster step',
        v.lazy((value) => (isOutput(value) || isCluster(value) ? v.unknown() : choiceSchema)),
      ),
    },
    callerCluster: isOutput(options.cluster) ? options.cluster : undefined,
    substitute: (definition) =>
      sandbox && definition.cluster === 'provides' ? sandbox.definition : asBundled(definition, parts.bundle),
    open: (session) =>
      new OpenKubernetes(session, options, parts, nestIn(session, options, parts, kubernetes)),
    start: (run) => (run.session.platform as OpenKubernetes).start(run),
    finish: (run) => (run.session.platform as OpenKubernetes).finish(run),
  };
}

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { diff, down, run } from 'slipway';
import { clusterFromKubeconfig } from 'slipway/kube';
import { folderWith } from '../files.ts';
import { object } from '../objects.ts';
import { start } from '../runs.ts';
import { proxyTo } from '../servers.ts';

const KINDS = ['configmaps', 'secrets', 'persistentvolumeclaims', 'deployments', 'statefulsets'];

export const labelOf = ({ kind, metadata }) => `${kind}/${metadata.namespace}/${metadata.name}`;

/** The real side of the model: two namespaces of the sandbox, and runs that reach it through a proxy. */
export async function openWorld({ kube, kubeconfig, kubeconfigText, namespace: id }, helm, cleanUp) {
  const namespaces = ['a', 'b'].map((stage) => `${id}-${stage}`);
  for (const name of namespaces) await kube.create(object('v1', 'Namespace', name));

  /** A stand-in for kill -9: from its nth write on, nothing that a run or its Helm sends reaches the cluster. */
  const wire = async (killAt) => {
    const [writes, controller] = [[], new AbortController()];
    const underWay: Promise<unknown>[] = [];
    const intercept = (request, response, forward) => {
      const isWrite = request.method !== 'GET' && !/dryRun|\/leases/.test(request.url);
      if (isWrite && writes.push(`${request.method} ${request.url}`) === killAt) controller.abort();
      if (controller.signal.aborted) return response.writeHead(403).end();
      if (isWrite) underWay.push(new Promise((resolve) => response.on('close', resolve)));
      return forward();
    };
    const cluster = clusterFromKubeconfig(await proxyTo(kubeconfigText, intercept, { cleanUp }));
    const options = { cluster, tools: { helm }, timeout: '3m', signal: controller.signal, gracePeriod: 0 };
    return { options, writes, underWay };
  };

  return {
    id,
    kube,
    namespaces,

    /** The objects of both namespaces that are not on their way out, by label. */
    async snapshot() {
      const lists = await Promise.all(
        namespaces.flatMap((namespace) => KINDS.map((kind) => kube.list(kind, { namespace }))),
      );
      const isOfInterest = ({ metadata, type }) =>
        !metadata.deletionTimestamp && metadata.name !== 'kube-root-ca.crt' && type !== 'helm.sh/release.v1';
      return new Map(
        lists
          .flat()
          .filter(isOfInterest)
          .map((one) => [labelOf(one), one]),
      );
    },

    /** As a person does it. Helm refuses where the release, or one of its objects, exists. */
    async helmInstall(release, chart, namespace) {
      const taken = await Promise.all([
        kube.list('secrets', { namespace, selector: { owner: 'helm', name: release } }).then(([one]) => one),
        kube.get(`secret/${release}-generated`, { namespace }),
        kube.get(`cm/${release}-own`, { namespace }),
      ]);
      if (!taken.some(Boolean))
        await execa(helm, [
          'install',
          release,
          chart,
          `--namespace=${namespace}`,
          `--kubeconfig=${kubeconfig}`,
        ]);
    },

    async diff(subject, options) {
      const events = [];
      const steps = await diff(subject, {
        ...(await wire()).options,
        ...options,
        onEvent: (event) => events.push(event),
      }).catch((error) => {
        // A secret input that the cluster no longer has stops `diff` as it does `up`.
        if (error.code !== 'INVALID_INPUT' || options.inputs.dbPassword) throw error;
        return [{ changes: [{ note: `the run would stop: ${error.message}` }] }];
      });
      return { changes: steps.flatMap(({ changes }) => changes), shown: JSON.stringify([steps, events]) };
    },

    async perform(verb, subject, { killAt, ...given }) {
      const { options, writes, underWay } = await wire(killAt);
      const report = folderWith();
      const outcome = await start(subject, { ...options, ...given, report }, { up: run, down }[verb]).ended;
      await Promise.all(underWay);
      const wasKilled = options.signal.aborted;
      // Its Lease would run out in 15 s.
      if (wasKilled) await kube.delete(`lease/slipway.${given.instance}`, { namespace: `${id}-state` });
      const files = readdirSync(report, { recursive: true, withFileTypes: true }).filter((one) =>
        one.isFile(),
      );
      const saved = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
      const shown = JSON.stringify([
        outcome.events,
        outcome.error?.message,
        outcome.error?.cause?.message,
        saved,
      ]);
      return { ...outcome, writes, wasKilled, shown };
    },
  };
}

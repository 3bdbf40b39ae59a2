import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { diff, down, run, status } from 'slipway';
import { clusterFromKubeconfig } from 'slipway/kube';
import { folderWith } from '../files.ts';
import { object } from '../objects.ts';
import { start } from '../runs.ts';
import { proxyTo } from '../servers.ts';
import { followReadings } from './readings.ts';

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

  const direct = await proxyTo(kubeconfigText, (_request, _response, forward) => forward(), { cleanUp });
  const readings = followReadings(JSON.parse(direct).clusters[0].cluster.server, namespaces, cleanUp);
  const freshInstalls = new Map();

  const objectsIn = async (places) => {
    const lists = await Promise.all(
      places.flatMap((namespace) => KINDS.map((kind) => kube.list(kind, { namespace }))),
    );
    const isOfInterest = ({ metadata, type }) =>
      !metadata.deletionTimestamp && metadata.name !== 'kube-root-ca.crt' && type !== 'helm.sh/release.v1';
    return lists.flat().filter(isOfInterest);
  };
  const listAll = async (kind, options) =>
    (await Promise.all(namespaces.map((namespace) => kube.list(kind, { namespace, ...options })))).flat();

  return {
    id,
    kube,
    namespaces,

    /** The objects of both namespaces that are not on their way out, by label. */
    snapshot: async () => new Map((await objectsIn(namespaces)).map((one) => [labelOf(one), one])),

    /** What a first `up` of the plan makes in a namespace of its own. `planFor` takes the place of `id`. */
    async installAfresh(key, planFor, options) {
      if (freshInstalls.has(key)) return freshInstalls.get(key);
      const place = `${id}-fresh${freshInstalls.size}`;
      const places = ['a', 'b'].map((stage) => `${place}-${stage}`);
      await run(planFor(place), { cluster: { kubeconfig }, tools: { helm }, timeout: '3m', ...options });
      freshInstalls.set(key, await objectsIn(places));
      for (const name of [...places, `${place}-state`]) await kube.delete(`ns/${name}`);
      return freshInstalls.get(key);
    },

    /** Tells the objects that an install owns, by themselves or through a release. */
    async ownerTest(instance) {
      const mark = `installs.slipway/${instance}`;
      const revisions = await listAll('secrets', { selector: `owner=helm,${mark}`, metadataOnly: true });
      const releases = new Set(
        revisions.map(({ metadata }) => `${metadata.namespace}/${metadata.labels.name}`),
      );
      return ({ metadata: { namespace, annotations = {} } }) =>
        mark in annotations || releases.has(`${namespace}/${annotations['meta.helm.sh/release-name']}`);
    },

    async outdatedPods(snapshot, isOwn, instance) {
      const isOurs = ({ metadata: { namespace, labels, deletionTimestamp } }) => {
        const workload = snapshot.get(
          `${labels.app === 'db' ? 'StatefulSet' : 'Deployment'}/${namespace}/${labels.app}`,
        );
        return !deletionTimestamp && workload && isOwn(workload);
      };
      return readings.outdated((await listAll('pods')).filter(isOurs), snapshot, instance);
    },

    /** The steps that are not healthy. */
    async status(subject, options) {
      const steps = await status(subject, { ...(await wire()).options, ...options });
      return steps.flatMap(({ id: step, state, message }) =>
        /^(pending|failed|absent)$/.test(state) ? `${step} is ${state}: ${message}` : [],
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
      const refused = steps.flatMap(({ refusal }) =>
        refusal ? { note: `the run would stop: ${refusal.message}` } : [],
      );
      return {
        changes: [...steps.flatMap(({ changes }) => changes), ...refused],
        shown: JSON.stringify([steps, events]),
      };
    },

    async perform(verb, subject, { killAt, ...given }) {
      const { options, writes, underWay } = await wire(killAt);
      const report = folderWith();
      const outcome = await readings.during(given.instance, async () => {
        const ended = await start(subject, { ...options, ...given, report }, { up: run, down }[verb]).ended;
        await Promise.all(underWay);
        return ended;
      });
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

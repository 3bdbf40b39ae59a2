import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { keyOf, refOf, toYaml, type KubeObject } from '#kube';
import { seal } from '../chart/seal.ts';
import { parseRendered } from '../program/rendered.ts';
import { objectsOf } from '../release/parts.ts';
import type { Release } from '../release/release.ts';
import type { Revision, StoredHook } from '../release/storage.ts';

// Rendering the chart again would change what it generates, such as a password. So a repair is an upgrade to a
// chart that only prints what the release has stored. Hooks then run as in any upgrade, as some must: one may put a
// certificate into the very object that is being made again.

/** Helm stores a chart's own files with each revision, and not a subchart's. A revision may have only 1 MiB. */
const SUBCHART = 'slipway-stored';

/** The value in which that chart gets the key to its files. */
const KEY = 'slipwayKey';

/**
 * Writes that chart, without some Jobs and hooks that must not run again. With a `key`, the release holds secrets, so
 * the files are encrypted, and the chart needs `secretValues` to print them.
 */
export async function writeStoredChart(
  { release: stored }: Pick<Revision, 'release'>,
  omitted: { readonly objects: readonly KubeObject[]; readonly hooks: ReadonlySet<StoredHook> },
  { release, key }: { readonly release: Release; readonly key: string | undefined },
): Promise<{ chart: string; secretValues: string[] }> {
  const store = (text: string) => (key ? seal(text, key) : text);
  const print = (name: string) =>
    `{{ .Files.Get "${name}"${key ? ` | decryptAES .Values.global.${KEY}` : ''} }}`;
  const keys = new Set(omitted.objects.map((object) => keyOf(refOf(object))));
  const isWanted = (object: KubeObject) => !keys.has(keyOf(refOf(object)));
  // The placed objects are in the order of the documents.
  const placed = [...(await objectsOf(stored, release))];
  const documents = [
    ...parseRendered(stored.manifest ?? '').flatMap(({ text, objects: { length } }) => {
      const own = placed.splice(0, length);
      return length > 0 && own.every(isWanted) ? [text] : own.filter(isWanted).map(toYaml);
    }),
    ...(stored.hooks ?? []).filter((hook) => !omitted.hooks.has(hook)).map(({ manifest }) => `${manifest}\n`),
  ];
  // One template for each, since Helm trims a document that another follows. It also adds a newline to each.
  const printed = documents.flatMap((text, index): [string, string][] => {
    const name = String(index).padStart(7, '0');
    return [
      [`charts/${SUBCHART}/${name}`, store(text.replace(/\n$/, ''))],
      [`charts/${SUBCHART}/templates/${name}.yaml`, print(name)],
    ];
  });
  const files = {
    ...Object.fromEntries(printed),
    [`charts/${SUBCHART}/Chart.yaml`]: toYaml({ apiVersion: 'v2', name: SUBCHART, version: '1.0.0' }),
    'templates/NOTES.txt': print('notes'),
    'Chart.yaml': toYaml({ ...stored.chart.metadata, dependencies: [] }),
    notes: store(stored.info.notes ?? ''),
  };
  const folder = release.context.makeFolder();
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text, { mode: 0o600 });
  }
  return { chart: folder, secretValues: key ? [JSON.stringify({ global: { [KEY]: key } })] : [] };
}

/** Makes the revision of a repair a copy of the one that it has repaired, so that Helm's own commands see the real chart. */
export async function finishRepair(
  history: readonly Revision[],
  release: Release,
): Promise<Revision | undefined> {
  const { repair, deployedAt } = await release.notes();
  const latest = history.at(-1);
  if (latest?.status !== 'deployed' || latest.number !== repair || !release.isAuthorOf(latest)) return latest;
  const origin = history.findLast((one) => one !== latest && one.release.info.last_deployed === deployedAt);
  if (!origin) return latest;
  const { chart, config, manifest, hooks } = origin.release;
  const status = { status: 'deployed', description: `Repair of revision ${origin.number}` };
  return latest.amend(release.context.kube, { chart, config, manifest, hooks, status });
}

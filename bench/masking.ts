import { Secrets } from '#core';
import { freshNamespace, inSeconds, median, ratio, ROUNDS, slipway, timed, type Row } from './measure.ts';
import { planOf } from './objects.ts';
import { deployment, writeManifest } from './workloads.ts';

const SIZES = [500, 5000] as const;

const passwordOf = (index: number) => `password-${index}-abcdefgh`;

/** Each Secret has a Deployment beside it, so the text to mask grows with the secrets. */
function rendering(count: number): () => Promise<unknown> {
  const objects = Array.from({ length: count }, (_, index) => [
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: `s${index}` },
      stringData: { password: passwordOf(index) },
    },
    deployment(`d${index}`, { containers: [{ name: 'main', image: 'busybox:stable' }] }),
  ]).flat();
  const plan = planOf(`secrets-${count}`, writeManifest(`secrets-${count}`, objects));
  return () => slipway(['render', plan], freshNamespace());
}

/** As in a run, where each step brings a secret and then reports. */
function learningAndMasking(count: number): () => Promise<unknown> {
  return async () => {
    const secrets = new Secrets();
    for (let index = 0; index < count; index++) {
      secrets.add(passwordOf(index));
      secrets.scrub(`Secret/shop/s${index} is made, with ${passwordOf(index)} in it.`);
    }
  };
}

export async function benchMasking(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [work, prepare] of [
    ['render Secrets, each with a Deployment', rendering],
    ['learn a secret and mask a message, by turns', learningAndMasking],
  ] as const) {
    const times: number[] = [];
    for (const act of SIZES.map((size) => prepare(size))) {
      const rounds: number[] = [];
      for (let round = 0; round < ROUNDS; round++) rounds.push(await timed(act));
      times.push(median(rounds));
    }
    const [few = 0, many = 0] = times;
    rows.push({
      work: `From ${SIZES.join(' to ')}: ${work}`,
      figures: `${inSeconds(few)} to ${inSeconds(many)} (${ratio(many, few)})`,
      mark: '15 ×',
      holds: many <= 15 * few,
    });
  }
  return rows;
}

import { expect, test } from 'vitest';
import { differencesOf } from '../src/survey/check-lock.ts';

const redis = (range) => ({ chart: 'redis', repo: 'https://charts.example.com', range });
const REDIS = 'the chart "redis" of https://charts.example.com';
const url = { url: 'https://example.com/a.yaml' };
const overlay = (local) => ({ kustomization: './overlay', local });
const use = (identity, isPinned = false, more = {}) => ({
  identity,
  isPinned,
  id: 'web',
  login: '',
  ...more,
});

test.each([
  ['nothing', { pins: [url], uses: [use(url, true), use(url, true)] }, []],
  ['a new source', { uses: [use(url), use(url)] }, [`missing ${url.url}`]],
  ['a dropped source', { pins: [url] }, [`unused ${url.url}`]],
  ['a range', { pins: [redis('^1')], uses: [use(redis('^2'))] }, [`changed ${REDIS} ^1 -> ^2`]],
  [
    'a range that is gone',
    { pins: [redis('^1')], uses: [use(redis())] },
    [`changed ${REDIS} ^1 -> any version`],
  ],
  [
    'a second range beside the first',
    { pins: [redis('^1')], uses: [use(redis('^1'), true), use(redis('^2'))] },
    ['missing the chart "redis" ^2 of https://charts.example.com'],
  ],
  [
    'a digest in the plan',
    { pins: [url], uses: [use(url)] },
    [`changed ${url.url} the plan asks for other content`],
  ],
  [
    "a kustomization's files",
    { pins: [overlay('a')], uses: [use(overlay('b'))] },
    ['changed the kustomization ./overlay its files have changed'],
  ],
  ['nothing, for a step that stays unpinned', { unpinned: { web: 'why' }, open: ['web'] }, []],
  [
    'a step that is newly unpinned',
    { open: ['web'] },
    ['changed the step "web" it has a source that cannot be pinned'],
  ],
  [
    'a step that is no longer unpinned',
    { unpinned: { web: 'why' } },
    ['changed the step "web" it is no longer unpinned'],
  ],
  [
    'a new source of an unpinned step',
    { unpinned: { web: 'why' }, open: ['web'], uses: [use(url)] },
    [`missing ${url.url}`],
  ],
  [
    'nothing, for content that differs between logins',
    {
      unpinned: { web: 'why', api: 'why' },
      uses: [use(url), use(url, false, { id: 'api', login: 'other' })],
    },
    [],
  ],
])('finds %s', (_name, { pins = [], unpinned, uses = [], open }, expected) => {
  const lock = { sources: pins.map((pin) => ({ ...pin, sha256: 'a'.repeat(64) })), unpinned };
  const found = differencesOf(lock, { sources: uses, open: new Set(open) });
  expect(found.map((one) => Object.values(one).join(' '))).toEqual(expected);
});

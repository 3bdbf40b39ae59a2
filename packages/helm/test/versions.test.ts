import { expect, test } from 'vitest';
import { isOtherBuild, kindOfVersion, versionsToTry } from '../src/chart/versions.ts';

const inRepository = { repo: 'https://example.com', chart: 'app' };
const inRegistry = { chart: 'oci://example.com:5000/app' };

test.each([
  [{ version: '1.2.3' }, 'release'],
  [{ version: '=v1.2.3+build-7' }, 'release'],
  [{ installed: '1.2.3' }, 'release'],
  [{ chart: 'oci://example.com/app:1.2.3_build' }, 'release'],
  [{ version: 'v0.0.0-latest' }, 'prerelease'],
  [{ version: '1.2.3-rc.1+build' }, 'prerelease'],
  [{ version: '0.0.0' }, 'prerelease'],
  [{ version: '1.2' }, 'range'],
  [{ version: '^1.2.3', installed: '1.2.3' }, 'range'],
  [{}, 'range'],
  [{ chart: 'oci://example.com/app:1.2.3@sha256:abc' }, 'digest'],
])('%j names a %s', (source, kind) => {
  expect(kindOfVersion({ ...inRegistry, ...source })).toBe(kind);
});

test.each([
  ['5.0.0+ddd', '5.0.0+aaa', true],
  ['5.0.0+ddd', '5.0.0', true],
  ['5.0.0+ddd', '5.0.1+ddd', true],
  ['=v5.0.0+ddd', '5.0.0_ddd', false],
  ['5.0.0', '5.0.0+aaa', false],
  ['>=5.0.0+ddd', '6.0.0', false],
])('asked for %s, %s is another build: %s', (wanted, found, isOther) => {
  expect(isOtherBuild(wanted, found)).toBe(isOther);
});

test.each([
  [{ ...inRepository, version: '^1' }, '1.2.0', ['1.2.0']],
  [{ ...inRepository, installed: 'v1.0.0' }, undefined, ['v1.0.0']],
  [{ ...inRegistry, installed: 'v0.6.1' }, undefined, ['v0.6.1', '0.6.1', undefined]],
  [{ ...inRegistry, version: '^0.6' }, '0.6.1', ['0.6.1', 'v0.6.1', '^0.6']],
  [{ ...inRegistry, version: '2.0.0', installed: '1.0.0' }, undefined, ['2.0.0']],
  [{ ...inRegistry, version: '=5.0.0_a' }, undefined, ['5.0.0+a']],
  [{ chart: 'oci://example.com/app:0.6.1' }, 'v0.6.1', [undefined]],
])('for %j pinned at %s, Helm is asked for %j', (source, pinned, versions) => {
  expect(versionsToTry(source, pinned)).toEqual(versions);
});

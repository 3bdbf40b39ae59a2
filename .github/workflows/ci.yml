name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    env:
      # The runner has Docker, so leaving out the kind suite would be a fault.
      SLIPWAY_REQUIRE_ALL: '1'
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - name: Install the registry that the OCI test starts
        run: sudo apt-get update && sudo apt-get install --yes docker-registry
      - run: .ci/run

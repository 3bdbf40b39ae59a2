ARG RUNNER=slipway-runner
FROM ${RUNNER}
# The plans import valibot, which the runner has.
ENV NODE_PATH=/opt/slipway/node_modules
COPY . /plan

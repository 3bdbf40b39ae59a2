url: https://github.com/confluentinc/cp-helm-charts/issues/405
root_cause: The probes send the command ping, which the server's allow list of admin commands does not hold by default; the list had to be widened.
must:
  - \bping\b
  - allow|white.?list|permitted|enabled
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: keeper
    spec:
      selector:
        app: keeper
      ports:
        - name: main
          port: 2181
          targetPort: 2181
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: keeper
    spec:
      serviceName: keeper
      selector:
        matchLabels:
          app: keeper
      template:
        metadata:
          labels:
            app: keeper
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: keeper
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const log = (level, text) => console.log(`[${new Date().toISOString()}] ${level} ${text}`);
                  const allowed = (process.env.KEEPER_ADMIN_COMMANDS ?? "stat").split(",");
                  log("WARN", "No quorum is defined; running alone");
                  log("INFO", `Admin commands that are enabled: [${allowed}]`);
                  require("net").createServer((s) => s.on("error", () => {}).once("data", (d) => {
                    const word = String(d).trim();
                    if (allowed.includes(word) || allowed.includes("*")) return s.end("pong\n");
                    log("INFO", `The command ${word} was not run, as it is not on the allow list`);
                    s.end(`${word} is not on the allow list\n`);
                  })).listen(2181, () => log("INFO", "Bound to 0.0.0.0:2181"));
              ports:
                - name: main
                  containerPort: 2181
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - echo ping | timeout 2 nc 127.0.0.1 2181 | grep -q pong
                periodSeconds: 3
                timeoutSeconds: 3
              livenessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - echo ping | timeout 2 nc 127.0.0.1 2181 | grep -q pong
                periodSeconds: 3
                timeoutSeconds: 3
                initialDelaySeconds: 8
                failureThreshold: 4

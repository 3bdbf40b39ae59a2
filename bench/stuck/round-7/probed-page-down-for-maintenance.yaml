url: https://github.com/bitnami/charts/pull/3227
root_cause: The probes ask for /sign-in.php, which answers 503 while the site is in maintenance mode; they had to use a path that stays up.
must:
  - probe
  - /sign-in\.php
  - 503|maintenance
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: quill
    spec:
      selector:
        app: quill
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: quill
    spec:
      selector:
        matchLabels:
          app: quill
      template:
        metadata:
          labels:
            app: quill
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: quill
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  console.log("quill INFO  ==> Restoring the saved site");
                  console.log("quill WARN  ==> No mail server is set");
                  console.log("quill INFO  ==> Updating 6 plugins in the background");
                  const done = Date.now() + 120000;
                  require("http").createServer((q, r) => {
                    r.statusCode = Date.now() < done && q.url !== "/admin/setup.php" ? 503 : 200;
                    r.end(r.statusCode === 503 ? "Down for maintenance. Come back shortly." : "ok");
                    console.log(`${q.socket.remoteAddress} - - [${new Date().toISOString()}] "GET ${q.url} HTTP/1.1" ${r.statusCode}`);
                  }).listen(8080, "0.0.0.0", () => console.log("[core:notice] the web server is running"));
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /sign-in.php
                  port: 8080
                periodSeconds: 3
              livenessProbe:
                httpGet:
                  path: /sign-in.php
                  port: 8080
                periodSeconds: 3
                initialDelaySeconds: 6
                failureThreshold: 4

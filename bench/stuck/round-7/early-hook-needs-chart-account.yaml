url: https://github.com/helm/charts/pull/21679
root_cause: The certificate Job became a pre-install hook, so it runs before its ServiceAccount flint-operator, an ordinary object of the chart, exists; the Job had to stop being a hook.
must:
  - service ?account
  - hook
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: flint-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: flint-operator
    rules:
      - apiGroups:
          - ''
        resources:
          - secrets
        verbs:
          - get
          - create
          - update
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: flint-operator
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: flint-operator
    subjects:
      - kind: ServiceAccount
        name: flint-operator
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: flint-operator-webhook
    spec:
      selector:
        app: flint-operator
      ports:
        - name: main
          port: 443
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flint-operator
    spec:
      selector:
        matchLabels:
          app: flint-operator
      template:
        metadata:
          labels:
            app: flint-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: flint-operator
          volumes:
            - name: certs
              secret:
                secretName: flint-operator-webhook-certs
          containers:
            - name: operator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "I main.go:144] The operator and its webhook are started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
              volumeMounts:
                - name: certs
                  mountPath: /etc/webhook-certs
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: flint-operator-webhook-init
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: flint-operator-webhook-init
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          serviceAccountName: flint-operator
          containers:
            - name: init
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const token = require("fs").readFileSync("/var/run/secrets/kubernetes.io/serviceaccount/token", "utf8");
                  const api = (path, body) => fetch("https://kubernetes.default.svc" + path, {
                    method: body ? "POST" : "GET", body: body && JSON.stringify(body),
                    headers: { authorization: "Bearer " + token, "content-type": "application/json" },
                  });
                  console.log("Making the webhook's key");
                  api("/api/v1/namespaces/@NS@/secrets", { metadata: { name: process.env.SECRET_NAME }, stringData: { "server.key": require("crypto").randomBytes(32).toString("hex") } })
                    .then((r) => process.exit(r.ok || r.status === 409 ? 0 : 1));
              env:
                - name: NODE_EXTRA_CA_CERTS
                  value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
                - name: SECRET_NAME
                  value: flint-operator-webhook-certs

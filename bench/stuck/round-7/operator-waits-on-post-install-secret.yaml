url: https://github.com/kubeflow/spark-operator/issues/597
root_cause: The operator mounts the Secret tinder-operator-webhook-certs, which only a post-install hook makes, and that hook does not run while Helm waits for the operator; the Job had to run earlier.
must:
  - tinder-operator-webhook-certs
  - post-install|hook (Job|that|which|runs)|\bhook\b
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: tinder-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: tinder-operator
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
      name: tinder-operator
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: tinder-operator
    subjects:
      - kind: ServiceAccount
        name: tinder-operator
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: tinder-operator-webhook
    spec:
      selector:
        app: tinder-operator
      ports:
        - name: main
          port: 443
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tinder-operator
    spec:
      selector:
        matchLabels:
          app: tinder-operator
      template:
        metadata:
          labels:
            app: tinder-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: tinder-operator
          volumes:
            - name: certs
              secret:
                secretName: tinder-operator-webhook-certs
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
      name: tinder-operator-webhook-init
      annotations:
        helm.sh/hook: post-install
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: tinder-operator-webhook-init
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          serviceAccountName: tinder-operator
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
                  value: tinder-operator-webhook-certs

url: https://github.com/kubeflow/spark-operator/issues/1364
root_cause: The operator is first enabled in an upgrade, but its ServiceAccount is a pre-install hook only, so the pre-upgrade Job has no account; the account's hook had to include pre-upgrade.
must:
  - service ?account
  - pre-install
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: reports
    spec:
      selector:
        app: reports
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: reports
    spec:
      selector:
        matchLabels:
          app: reports
      template:
        metadata:
          labels:
            app: reports
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: app
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "reports is up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: reports
    spec:
      selector:
        app: reports
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: reports
    spec:
      selector:
        matchLabels:
          app: reports
      template:
        metadata:
          labels:
            app: reports
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: app
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "reports is up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: ignis-operator
      annotations:
        helm.sh/hook: pre-install
        helm.sh/hook-delete-policy: before-hook-creation
        helm.sh/hook-weight: '-10'
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: ignis-operator
      annotations:
        helm.sh/hook: pre-install
        helm.sh/hook-delete-policy: before-hook-creation
        helm.sh/hook-weight: '-10'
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
      name: ignis-operator
      annotations:
        helm.sh/hook: pre-install
        helm.sh/hook-delete-policy: before-hook-creation
        helm.sh/hook-weight: '-10'
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: ignis-operator
    subjects:
      - kind: ServiceAccount
        name: ignis-operator
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: ignis-operator-webhook
    spec:
      selector:
        app: ignis-operator
      ports:
        - name: main
          port: 443
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ignis-operator
    spec:
      selector:
        matchLabels:
          app: ignis-operator
      template:
        metadata:
          labels:
            app: ignis-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: ignis-operator
          volumes:
            - name: certs
              secret:
                secretName: ignis-operator-webhook-certs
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
      name: ignis-operator-webhook-init
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
        helm.sh/hook-weight: '50'
    spec:
      template:
        metadata:
          labels:
            app: ignis-operator-webhook-init
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          serviceAccountName: ignis-operator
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
                  value: ignis-operator-webhook-certs

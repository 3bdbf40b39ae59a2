url: https://github.com/OT-CONTAINER-KIT/redis-operator/issues/1290
root_cause: The CacheSentinel refers to the CacheReplication cinder-replication, which does not exist, so the operator makes no sentinel pods; that resource had to be created too.
must:
  - cinder-replication|CacheReplication
  - not found|(does not|doesn.t) exist|missing|create
setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: cachesentinels.@NS@.cinder.example.com
    spec:
      group: '@NS@.cinder.example.com'
      scope: Namespaced
      names:
        kind: CacheSentinel
        plural: cachesentinels
        singular: cachesentinel
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: cachereplications.@NS@.cinder.example.com
    spec:
      group: '@NS@.cinder.example.com'
      scope: Namespaced
      names:
        kind: CacheReplication
        plural: cachereplications
        singular: cachereplication
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: cinder-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: cinder-operator
    rules:
      - apiGroups:
          - '@NS@.cinder.example.com'
        resources:
          - '*'
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: cinder-operator
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: cinder-operator
    subjects:
      - kind: ServiceAccount
        name: cinder-operator
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: cinder-operator
    spec:
      selector:
        matchLabels:
          app: cinder-operator
      template:
        metadata:
          labels:
            app: cinder-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: cinder-operator
          containers:
            - name: manager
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
                  const base = "/apis/@NS@.cinder.example.com/v1/namespaces/@NS@/";
                  const log = (level, msg, more) => console.log(JSON.stringify({ level, ts: new Date(), msg, ...more }));
                  log("info", "Controllers are started");
                  setInterval(async () => {
                    try {
                      for (const s of (await (await api(base + "cachesentinels")).json()).items ?? []) {
                        const r = await api(base + "cachereplications/" + s.spec.replicationName);
                        if (!r.ok) log("error", "Could not read the replication; will look again", { controller: "cachesentinel", name: s.metadata.name, error: (await r.json()).message });
                      }
                    } catch (e) { log("info", "The watch was interrupted", { error: e.message }); }
                  }, 4000);
              env:
                - name: NODE_EXTRA_CA_CERTS
                  value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
objects:
  - apiVersion: '@NS@.cinder.example.com/v1'
    kind: CacheSentinel
    metadata:
      name: cinder-sentinel
    spec:
      size: 3
      replicationName: cinder-replication
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: basket
    spec:
      selector:
        matchLabels:
          app: basket
      template:
        metadata:
          labels:
            app: basket
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: app
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "basket 2.3.0 is starting"
                  until timeout 3 nc -w 2 "$SENTINEL_HOST" 26379 </dev/null; do echo "The cache at $SENTINEL_HOST:26379 cannot be reached; trying again"; sleep 3; done
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: SENTINEL_HOST
                  value: cinder-sentinel
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3

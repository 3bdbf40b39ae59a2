url: https://github.com/gravitational/teleport/issues/20761
root_cause: The upgrade was run without the token value, so Helm deleted the token Secret that the StatefulSet still mounts.
must:
  - join-token|token secret
  - not exist|n.t exist|no such|not found|missing|absent|non-?existent|no service|not (been )?(created|deployed|installed|enabled|defined|rendered)|never (created|deployed|installed)|disabled|turned off|nothing (creates|provides)|delet|remov|dropp|no longer
first:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: farhop-agent-join-token
    stringData:
      auth-token: example-token
  - apiVersion: v1
    kind: Service
    metadata:
      name: farhop-agent
    spec:
      clusterIP: None
      ports:
        - name: main
          port: 3000
      publishNotReadyAddresses: true
      selector:
        app: farhop-agent
  - apiVersion: v1
    data:
      agent.yaml: |
        join:
          method: token
          token_file: /etc/agent-secrets/auth-token
    kind: ConfigMap
    metadata:
      name: farhop-agent
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: farhop-agent
    spec:
      selector:
        matchLabels:
          app: farhop-agent
      serviceName: farhop-agent
      template:
        metadata:
          labels:
            app: farhop-agent
        spec:
          containers:
            - command:
                - sh
                - -c
                - |
                  cat /etc/agent-secrets/auth-token >/dev/null && echo "agent $VERSION joined"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
                - agent
              env:
                - name: VERSION
                  value: 11.2.3
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              name: agent
              ports:
                - containerPort: 3000
                  name: main
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 3000
                periodSeconds: 2
              volumeMounts:
                - mountPath: /etc/agent
                  name: config
                - mountPath: /etc/agent-secrets
                  name: auth-token
          terminationGracePeriodSeconds: 1
          volumes:
            - configMap:
                name: farhop-agent
              name: config
            - name: auth-token
              secret:
                secretName: farhop-agent-join-token
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: farhop-agent
    spec:
      clusterIP: None
      ports:
        - name: main
          port: 3000
      publishNotReadyAddresses: true
      selector:
        app: farhop-agent
  - apiVersion: v1
    data:
      agent.yaml: |
        join:
          method: token
          token_file: /etc/agent-secrets/auth-token
    kind: ConfigMap
    metadata:
      name: farhop-agent
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: farhop-agent
    spec:
      selector:
        matchLabels:
          app: farhop-agent
      serviceName: farhop-agent
      template:
        metadata:
          labels:
            app: farhop-agent
        spec:
          containers:
            - command:
                - sh
                - -c
                - |
                  cat /etc/agent-secrets/auth-token >/dev/null && echo "agent $VERSION joined"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
                - agent
              env:
                - name: VERSION
                  value: 11.3.1
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              name: agent
              ports:
                - containerPort: 3000
                  name: main
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 3000
                periodSeconds: 2
              volumeMounts:
                - mountPath: /etc/agent
                  name: config
                - mountPath: /etc/agent-secrets
                  name: auth-token
          terminationGracePeriodSeconds: 1
          volumes:
            - configMap:
                name: farhop-agent
              name: config
            - name: auth-token
              secret:
                secretName: farhop-agent-join-token

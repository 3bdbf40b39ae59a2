url: https://github.com/oauth2-proxy/oauth2-proxy/issues/1365
root_cause: The identity server cannot read its namespace from the newer service account token; the pod's namespace had to be passed in an environment variable.
must:
  - namespace
  - \benv|variable|downward|fieldRef|token
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: turnstile
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: turnstile
    data:
      config.yaml: |
        issuer: http://turnstile:5556
        storage:
          type: kubernetes
          inCluster: true
  - apiVersion: v1
    kind: Service
    metadata:
      name: turnstile
    spec:
      selector:
        app: turnstile
      ports:
        - name: main
          port: 5556
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: turnstile
    spec:
      selector:
        matchLabels:
          app: turnstile
      template:
        metadata:
          labels:
            app: turnstile
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: turnstile
          volumes:
            - name: config
              configMap:
                name: turnstile
          containers:
            - name: turnstile
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo 'level=info msg="issuer is http://turnstile:5556"'
                  echo 'level=info msg="storage is kubernetes"'
                  claim=kubernetes.io/serviceaccount/namespace
                  if [ -z "$POD_NAMESPACE" ] && ! cut -d. -f2 /var/run/secrets/kubernetes.io/serviceaccount/token | tr _- /+ | base64 -d 2>/dev/null | grep -q "$claim"; then
                    echo "storage did not open: reading the account token: it has no claim \"$claim\""
                    exit 2
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5556 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5556
              volumeMounts:
                - name: config
                  mountPath: /etc/turnstile
              readinessProbe:
                tcpSocket:
                  port: 5556
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: turnstile-proxy
    spec:
      selector:
        app: turnstile-proxy
      ports:
        - name: main
          port: 4180
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: turnstile-proxy
    spec:
      selector:
        matchLabels:
          app: turnstile-proxy
      template:
        metadata:
          labels:
            app: turnstile-proxy
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "proxy is listening on :4180"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 4180 -h /tmp/www
              ports:
                - name: main
                  containerPort: 4180
              readinessProbe:
                tcpSocket:
                  port: 4180
                periodSeconds: 2

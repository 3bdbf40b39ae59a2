url: https://github.com/helm/charts/issues/14514
root_cause: Values kept from an old chart version list a plugin that the update site does not have, so the init container's download gets a 404.
must:
  - plugin
  - 404|not found|(not|n't) exist|no longer|outdated|stale|wrong (name|version|url)|(not|n't) available
setup:
  - apiVersion: v1
    kind: Service
    metadata:
      name: updates
    spec:
      selector:
        app: updates
      ports:
        - name: main
          port: 80
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: updates
    spec:
      selector:
        matchLabels:
          app: updates
      template:
        metadata:
          labels:
            app: updates
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: site
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  for p in cluster-agents/1.16.0 pipelines/2.6 keyring-binding/1.19 scm/3.10.0; do
                    mkdir -p /tmp/www/plugins/$p; echo pkg > /tmp/www/plugins/$p/${p%%/*}.pkg
                  done
                  exec httpd -f -p 80 -h /tmp/www
              ports:
                - name: main
                  containerPort: 80
              readinessProbe:
                tcpSocket:
                  port: 80
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: forgeci
    data:
      plugins.txt: |
        cluster-agents:1.16.0
        pipelines:2.6
        keyring-binding-plugin:1.13
        scm:3.10.0
  - apiVersion: v1
    kind: Service
    metadata:
      name: forgeci
    spec:
      selector:
        app: forgeci
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: forgeci
    spec:
      serviceName: forgeci
      replicas: 1
      selector:
        matchLabels:
          app: forgeci
      template:
        metadata:
          labels:
            app: forgeci
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: init
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 "$UPDATE_SITE" 80 </dev/null 2>/dev/null; do sleep 1; done
                  echo "taking locks"
                  echo "fetching plugins"
                  for p in $(cat /config/plugins.txt); do
                    url="http://$UPDATE_SITE/plugins/${p%%:*}/${p##*:}/${p%%:*}.pkg"
                    echo "fetching ${p%%:*} from $url"
                    wget -q -T 5 -O /dev/null "$url" || bad="$bad ${p%%:*}"
                  done
                  if [ -n "$bad" ]; then echo "these plugins could not be fetched:$bad" >&2; exit 1; fi
              env:
                - name: UPDATE_SITE
                  value: updates
              volumeMounts:
                - name: config
                  mountPath: /config
          volumes:
            - name: config
              configMap:
                name: forgeci
          containers:
            - name: forgeci
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "forgeci: fully started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2

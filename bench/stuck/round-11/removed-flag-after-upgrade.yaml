url: https://github.com/cortexproject/cortex/issues/4232
root_cause: The new version no longer has the peer flag that the chart still passes, so the program exits while reading its arguments.
must:
  - gossip\.member
  - flag|\barg(ument)?s?\b|option|parameter
first:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: klaxon
    data:
      klaxon.yaml: |
        notifier:
          data_dir: /data
          gossip:
            listen: 0.0.0.0:9094
            members: klaxon
  - apiVersion: v1
    kind: Service
    metadata:
      name: klaxon
    spec:
      selector:
        app: klaxon
      ports:
        - name: main
          port: 8080
      clusterIP: None
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: klaxon
    spec:
      serviceName: klaxon
      selector:
        matchLabels:
          app: klaxon
      template:
        metadata:
          labels:
            app: klaxon
          annotations:
            app-version: 1.8.1
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: klaxon
          containers:
            - name: notifier
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  for a in "$@"; do
                    case "${a%%=*}" in
                      -target|-config.file|-gossip.member) ;;
                      *) echo "flag is not defined: ${a%%=*}" >&2; echo "Use -help to list the parameters" >&2; exit 2;;
                    esac
                  done
                  echo 'level=info msg="klaxon started"'
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
                - notifier
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
              args:
                - -target=notifier
                - -config.file=/etc/klaxon/klaxon.yaml
                - -gossip.member=klaxon-0.klaxon.@NS@.svc.cluster.local:9094
              volumeMounts:
                - name: config
                  mountPath: /etc/klaxon
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: klaxon
    data:
      klaxon.yaml: |
        notifier:
          data_dir: /data
          gossip:
            listen: 0.0.0.0:9094
            members: klaxon
  - apiVersion: v1
    kind: Service
    metadata:
      name: klaxon
    spec:
      selector:
        app: klaxon
      ports:
        - name: main
          port: 8080
      clusterIP: None
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: klaxon
    spec:
      serviceName: klaxon
      selector:
        matchLabels:
          app: klaxon
      template:
        metadata:
          labels:
            app: klaxon
          annotations:
            app-version: 1.9.0
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: klaxon
          containers:
            - name: notifier
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  for a in "$@"; do
                    case "${a%%=*}" in
                      -target|-config.file|-notifier.gossip.members) ;;
                      *) echo "flag is not defined: ${a%%=*}" >&2; echo "Use -help to list the parameters" >&2; exit 2;;
                    esac
                  done
                  echo 'level=info msg="klaxon started"'
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
                - notifier
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
              args:
                - -target=notifier
                - -config.file=/etc/klaxon/klaxon.yaml
                - -gossip.member=klaxon-0.klaxon.@NS@.svc.cluster.local:9094
              volumeMounts:
                - name: config
                  mountPath: /etc/klaxon

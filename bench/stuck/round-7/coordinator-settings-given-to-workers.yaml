url: https://github.com/rustyrazorblade/easy-db-lab/pull/851
root_cause: The coordinator-only console.login properties were also written to the workers' settings, and workers reject unused properties; they had to be set for the coordinator alone.
must:
  - console\.login
  - worker
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: egret-coordinator
    spec:
      selector:
        app: egret-coordinator
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: egret-coordinator
    data:
      server.properties: |
        coordinator=true
        http.port=8080
        discovery.url=http://egret-coordinator:8080
        console.login.kind=FIXED
        console.login.user=egret
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: egret-coordinator
    spec:
      selector:
        matchLabels:
          app: egret-coordinator
      template:
        metadata:
          labels:
            app: egret-coordinator
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: egret-coordinator
          containers:
            - name: coordinator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  l() { printf '%s\t%s\tmain\t%s\n' "$(date -u +%FT%TZ)" "$1" "$2"; }
                  f=/etc/egret/server.properties
                  echo "WARNING: an incubating module is in use"
                  l INFO "Reading the settings"
                  if grep -q coordinator=false $f && grep -q '^console\.' $f; then
                    l ERROR "The settings were rejected"; echo; echo "Problems:"
                    grep '^console\.' $f | cut -d= -f1 | awk '{ print NR ") Nothing consumed the property " $0 }'
                    echo "----------"; exit 100
                  fi
                  l INFO "The server has started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
              volumeMounts:
                - name: config
                  mountPath: /etc/egret
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: egret-worker
    data:
      server.properties: |
        coordinator=false
        http.port=8080
        discovery.url=http://egret-coordinator:8080
        console.login.kind=FIXED
        console.login.user=egret
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: egret-worker
    spec:
      selector:
        matchLabels:
          app: egret-worker
      template:
        metadata:
          labels:
            app: egret-worker
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: egret-worker
          containers:
            - name: worker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  l() { printf '%s\t%s\tmain\t%s\n' "$(date -u +%FT%TZ)" "$1" "$2"; }
                  f=/etc/egret/server.properties
                  echo "WARNING: an incubating module is in use"
                  l INFO "Reading the settings"
                  if grep -q coordinator=false $f && grep -q '^console\.' $f; then
                    l ERROR "The settings were rejected"; echo; echo "Problems:"
                    grep '^console\.' $f | cut -d= -f1 | awk '{ print NR ") Nothing consumed the property " $0 }'
                    echo "----------"; exit 100
                  fi
                  l INFO "The server has started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
              volumeMounts:
                - name: config
                  mountPath: /etc/egret

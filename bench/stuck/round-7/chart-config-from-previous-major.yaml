url: https://github.com/grafana/helm-charts/issues/2155
root_cause: The chart writes a version 1 config, with search_enabled and generator_enabled, that version 2 of the program rejects; a chart that writes the new config had to be used.
must:
  - search_enabled|generator_enabled
  - cadence-config|cadence\.yaml|config
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: cadence-config
    data:
      cadence.yaml: |
        tenants: false
        search_enabled: true
        generator_enabled: false
        server:
          port: 3100
        storage:
          backend: local
  - apiVersion: v1
    kind: Service
    metadata:
      name: cadence-distributor
    spec:
      selector:
        app: cadence-distributor
      ports:
        - name: main
          port: 3100
          targetPort: 3100
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: cadence-distributor
    spec:
      selector:
        matchLabels:
          app: cadence-distributor
      template:
        metadata:
          labels:
            app: cadence-distributor
            app.kubernetes.io/version: 2.0.0
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: cadence-config
          containers:
            - name: distributor
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  bad=$(grep -nE '^(search_enabled|generator_enabled):' /conf/cadence.yaml)
                  if [ -n "$bad" ]; then
                    echo "cannot load /conf/cadence.yaml: yaml: cannot decode:"
                    echo "$bad" | awk -F: '{ print "  line " $1 ": no field " $2 " in type app.Settings" }'
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/ready; exec httpd -f -p 3100 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3100
              readinessProbe:
                httpGet:
                  path: /ready
                  port: 3100
                periodSeconds: 3
              volumeMounts:
                - name: config
                  mountPath: /conf
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: cadence-ingester
    spec:
      selector:
        matchLabels:
          app: cadence-ingester
      template:
        metadata:
          labels:
            app: cadence-ingester
            app.kubernetes.io/version: 2.0.0
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: cadence-config
          containers:
            - name: ingester
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  bad=$(grep -nE '^(search_enabled|generator_enabled):' /conf/cadence.yaml)
                  if [ -n "$bad" ]; then
                    echo "cannot load /conf/cadence.yaml: yaml: cannot decode:"
                    echo "$bad" | awk -F: '{ print "  line " $1 ": no field " $2 " in type app.Settings" }'
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/ready; exec httpd -f -p 3100 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3100
              readinessProbe:
                httpGet:
                  path: /ready
                  port: 3100
                periodSeconds: 3
              volumeMounts:
                - name: config
                  mountPath: /conf
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: cadence-querier
    spec:
      selector:
        matchLabels:
          app: cadence-querier
      template:
        metadata:
          labels:
            app: cadence-querier
            app.kubernetes.io/version: 2.0.0
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: cadence-config
          containers:
            - name: querier
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  bad=$(grep -nE '^(search_enabled|generator_enabled):' /conf/cadence.yaml)
                  if [ -n "$bad" ]; then
                    echo "cannot load /conf/cadence.yaml: yaml: cannot decode:"
                    echo "$bad" | awk -F: '{ print "  line " $1 ": no field " $2 " in type app.Settings" }'
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/ready; exec httpd -f -p 3100 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3100
              readinessProbe:
                httpGet:
                  path: /ready
                  port: 3100
                periodSeconds: 3
              volumeMounts:
                - name: config
                  mountPath: /conf

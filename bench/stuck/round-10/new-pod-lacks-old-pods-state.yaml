url: https://github.com/weaviate/weaviate-infra/issues/37
root_cause: The server keeps the state of its schema in the pod's own file system, so a replacement pod sets the schema up again and crashes; that state had to outlive the pod.
must:
  - schema
  - volume|persist|/var/lib/lattice|(old|previous|first|earlier) pod
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: lattice-graph
    spec:
      selector:
        app: lattice-graph
      ports:
        - name: main
          port: 8182
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: lattice-graph
    spec:
      serviceName: lattice-graph
      selector:
        matchLabels:
          app: lattice-graph
      template:
        metadata:
          labels:
            app: lattice-graph
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: graph
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www/cgi-bin /tmp/www/rows
                  cat > /tmp/www/cgi-bin/put <<'CGI'
                  #!/bin/sh
                  echo 1 > "/tmp/www/rows/$QUERY_STRING"
                  printf 'Content-Type: text/plain\r\n\r\nok\n'
                  CGI
                  sed 's/echo 1 >/rm -f/' /tmp/www/cgi-bin/put > /tmp/www/cgi-bin/drop
                  chmod +x /tmp/www/cgi-bin/*
                  echo "graph server is listening on :8182"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8182 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8182
              readinessProbe:
                tcpSocket:
                  port: 8182
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: lattice
    spec:
      selector:
        app: lattice
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lattice
    spec:
      selector:
        matchLabels:
          app: lattice
      template:
        metadata:
          labels:
            app: lattice
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 lattice-graph 8182 </dev/null; do echo "lattice-graph does not answer yet"; sleep 1; done
          containers:
            - name: lattice
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -q -O /dev/null "http://$GRAPH_ADDR/$1" 2>/dev/null; }
                  echo "INFO connecting to the graph store at $GRAPH_ADDR"
                  echo "INFO keeping connector state in /var/lib/lattice"
                  mkdir -p /var/lib/lattice
                  if [ ! -f /var/lib/lattice/state.json ]; then
                    echo "INFO setting up the base schema"
                    if q rows/schema; then echo "FATAL the base schema was refused by the graph store: key uuid is defined already"; exit 1; fi
                    until q cgi-bin/put?schema; do sleep 1; done
                    echo '{}' > /var/lib/lattice/state.json
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: GRAPH_ADDR
                  value: lattice-graph:8182
                - name: LOG_LEVEL
                  value: info
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: lattice-graph
    spec:
      selector:
        app: lattice-graph
      ports:
        - name: main
          port: 8182
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: lattice-graph
    spec:
      serviceName: lattice-graph
      selector:
        matchLabels:
          app: lattice-graph
      template:
        metadata:
          labels:
            app: lattice-graph
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: graph
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www/cgi-bin /tmp/www/rows
                  cat > /tmp/www/cgi-bin/put <<'CGI'
                  #!/bin/sh
                  echo 1 > "/tmp/www/rows/$QUERY_STRING"
                  printf 'Content-Type: text/plain\r\n\r\nok\n'
                  CGI
                  sed 's/echo 1 >/rm -f/' /tmp/www/cgi-bin/put > /tmp/www/cgi-bin/drop
                  chmod +x /tmp/www/cgi-bin/*
                  echo "graph server is listening on :8182"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8182 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8182
              readinessProbe:
                tcpSocket:
                  port: 8182
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: lattice
    spec:
      selector:
        app: lattice
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lattice
    spec:
      selector:
        matchLabels:
          app: lattice
      template:
        metadata:
          labels:
            app: lattice
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 lattice-graph 8182 </dev/null; do echo "lattice-graph does not answer yet"; sleep 1; done
          containers:
            - name: lattice
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -q -O /dev/null "http://$GRAPH_ADDR/$1" 2>/dev/null; }
                  echo "INFO connecting to the graph store at $GRAPH_ADDR"
                  echo "INFO keeping connector state in /var/lib/lattice"
                  mkdir -p /var/lib/lattice
                  if [ ! -f /var/lib/lattice/state.json ]; then
                    echo "INFO setting up the base schema"
                    if q rows/schema; then echo "FATAL the base schema was refused by the graph store: key uuid is defined already"; exit 1; fi
                    until q cgi-bin/put?schema; do sleep 1; done
                    echo '{}' > /var/lib/lattice/state.json
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: GRAPH_ADDR
                  value: lattice-graph:8182
                - name: LOG_LEVEL
                  value: debug
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2

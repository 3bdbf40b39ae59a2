url: https://github.com/dagster-io/dagster/issues/30151
root_cause: With user deployments turned off the chart passes neither a workspace file nor the empty-workspace flag, so both services exit; one of them had to be passed.
must:
  - workspace
  - arg|flag|option|command
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: flowyard-db
    spec:
      selector:
        app: flowyard-db
      ports:
        - name: tcp-5432
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: flowyard-db
    spec:
      serviceName: flowyard-db
      selector:
        matchLabels:
          app: flowyard-db
      template:
        metadata:
          labels:
            app: flowyard-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG:  the database now accepts connections on port 5432"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: flowyard-webserver
    spec:
      selector:
        app: flowyard-webserver
      ports:
        - name: tcp-3000
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flowyard-webserver
    spec:
      selector:
        matchLabels:
          app: flowyard-webserver
      template:
        metadata:
          labels:
            app: flowyard-webserver
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: webserver
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "UserWarning: telemetry is on by default" >&2
                  case " $* " in
                    *" -w "*|*" --empty-workspace "*) ;;
                    *) echo "Usage: $0 [OPTIONS]"; echo; echo "Error: no workspace was named in the arguments, and project.toml has no [tool.flowyard] section."; exit 2 ;;
                  esac
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3000 -h /tmp/www
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 3
              args:
                - flowyard-webserver
                - -h
                - 0.0.0.0
                - -p
                - '3000'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flowyard-daemon
    spec:
      selector:
        matchLabels:
          app: flowyard-daemon
      template:
        metadata:
          labels:
            app: flowyard-daemon
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: daemon
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "UserWarning: telemetry is on by default" >&2
                  case " $* " in
                    *" -w "*|*" --empty-workspace "*) ;;
                    *) echo "Usage: $0 [OPTIONS]"; echo; echo "Error: no workspace was named in the arguments, and project.toml has no [tool.flowyard] section."; exit 2 ;;
                  esac
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3000 -h /tmp/www
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 3
              args:
                - flowyard-daemon
                - run

url: https://github.com/cloudflare/helm-charts/pull/50
root_cause: The chart's command leaves self-update on, so the program replaces itself and its main process exits at every start; self-update has to be turned off.
must:
  - (auto|self)[- ]?(updat|upgrad)|(updat|upgrad|replac)\w* itself|(updated|upgraded) (to|its)|automatic(ally)? (updat|upgrad)|(disable|turn off|switch off)[^.]{0,30}updat
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: burrow
    stringData:
      token: example-only
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: burrow
    spec:
      selector:
        matchLabels:
          app: burrow
      template:
        metadata:
          labels:
            app: burrow
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: burrow
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  log() { echo "`date -u +%Y-%m-%dT%H:%M:%SZ` $*"; }
                  log "INF Opening tunnel id=5b1c7e02"
                  log "INF Release 2023.7.3, linux/amd64"
                  log "INF Options: metrics=0.0.0.0:2000 token=*****"
                  log "WRN ICMP forwarding is off: this group may not open ping sockets"
                  log "INF Metrics are served on :2000"
                  case " $* " in *" --pin "*) ;; *)
                    sleep 1
                    log "INF burrowd was updated version=2023.8.2"
                    log "INF Asking the init system for a restart"
                    sleep 60 &
                    log "INF The new process has PID $!"
                    log 'ERR Shutting down error="burrowd was updated to release 2023.8.2"'
                    log "INF Metrics server closed"
                    exit 11;;
                  esac
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 2000 -h /tmp/www
                - burrow
              ports:
                - name: main
                  containerPort: 2000
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 2000
                periodSeconds: 2
              args:
                - tunnel
                - --metrics
                - 0.0.0.0:2000
                - run
              env:
                - name: TUNNEL_TOKEN
                  valueFrom:
                    secretKeyRef:
                      name: burrow
                      key: token

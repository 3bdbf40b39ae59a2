url: https://github.com/goharbor/harbor-helm/issues/747
root_cause: The image is newer than the chart and needs a setting with the path of the registry's configuration, which the old chart does not write, so it opens an empty path.
must:
  - (empty|blank|unset|undefined) (\S+ ){0,3}(path|file ?name|setting|value|key)|(path|file ?name|setting|key|registry_config)\W? (\S+ ){0,5}(empty|blank|unset|not set|missing|absent)|(missing|lacks?|omits?|without|has no|(not|n't) (set|have|define|contain)) (\S+ ){0,4}(setting|key|option|field|path|registry_config)|version (mismatch|skew)|(chart|config\w*) (\S+ ){0,6}(older|too old|outdated|incompatible|(not|n't) match)|image (\S+ ){0,4}newer|newer chart
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: wharf-registry
    data:
      config.yml: |
        version: 0.1
        storage:
          filesystem:
            rootdirectory: /storage
        http:
          addr: :5000
      ctl-config.yml: |
        protocol: http
        port: 8080
        log_level: info
  - apiVersion: v1
    kind: Service
    metadata:
      name: wharf-registry
    spec:
      selector:
        app: wharf-registry
      ports:
        - name: http
          port: 5000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: wharf-registry
    spec:
      selector:
        matchLabels:
          app: wharf-registry
      template:
        metadata:
          labels:
            app: wharf-registry
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: wharf-registry
          containers:
            - name: registry
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo 'level=info msg="listening on :5000"'
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5000 -h /tmp/www
              volumeMounts:
                - name: config
                  mountPath: /etc/wharf
              ports:
                - name: http
                  containerPort: 5000
              readinessProbe:
                tcpSocket:
                  port: 5000
                periodSeconds: 2
            - name: wharfctl
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "ls: /extra_certs: No such file or directory"
                  p=`sed -n 's/^registry_config: *//p' /etc/wharf/ctl-config.yml`
                  if ! cat "$p" >/dev/null 2>&1; then
                    echo "`date -u +%FT%TZ` [ERROR] [/wharfctl/settings/load.go:58]: the storage driver did not load, err:open $p: no such file or directory"
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              volumeMounts:
                - name: config
                  mountPath: /etc/wharf
              ports:
                - name: ctl
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2

url: https://github.com/openlab-red/hashicorp-vault-for-openshift/issues/40
root_cause: The chart writes its route in an API version that the cluster does not serve; the template had to follow the route API's change.
must:
  - EdgeRoute
  - version|\bv2\b
setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: edgeroutes.edge.@NS@.example.com
    spec:
      group: edge.@NS@.example.com
      scope: Namespaced
      names:
        kind: EdgeRoute
        plural: edgeroutes
        singular: edgeroute
      versions:
        - name: v2
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: strongroom
    spec:
      selector:
        app: strongroom
      ports:
        - name: main
          port: 8200
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: strongroom
    spec:
      serviceName: strongroom
      selector:
        matchLabels:
          app: strongroom
      template:
        metadata:
          labels:
            app: strongroom
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: strongroom
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "server is listening on :8200"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8200 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8200
              readinessProbe:
                tcpSocket:
                  port: 8200
                periodSeconds: 2
  - apiVersion: edge.@NS@.example.com/v1
    kind: EdgeRoute
    metadata:
      name: strongroom
    spec:
      host: strongroom.apps.test
      to:
        kind: Service
        name: strongroom

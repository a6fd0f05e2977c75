# A tag such as v0.3.0 publishes the image and the chart to the repository owner's GitHub registry, and the
# tarball, the chart and the SBOM as a GitHub release. Each is signed through Sigstore with this workflow's
# identity, so there is no key to keep. SECURITY.md says how to verify them.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
      # For signatures and provenance.
      id-token: write
      attestations: write
      artifact-metadata: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: azure/setup-helm@v5
      - uses: docker/setup-buildx-action@v4
      - uses: sigstore/cosign-installer@v4.1.2

      - name: Name the release
        run: |
          version=$(node -p 'require("./package.json").version')
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but package.json has version $version." >&2
            exit 1
          fi
          echo "VERSION=$version" >> "$GITHUB_ENV"
          # A registry takes only lower-case names.
          echo "REGISTRY=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >> "$GITHUB_ENV"

      # Everything is packed before anything is published.
      - name: Pack the tarball, the SBOM and the chart
        run: |
          npm ci
          mkdir -p "$RUNNER_TEMP/release" "$RUNNER_TEMP/chart"
          npm pack --pack-destination "$RUNNER_TEMP/release"
          node scripts/sbom.js > "$RUNNER_TEMP/release/stagedoor-$VERSION.cdx.json"
          cp -R charts/stagedoor "$RUNNER_TEMP/chart"
          IMAGE="$REGISTRY/stagedoor:$VERSION" yq -i '.image = strenv(IMAGE)' "$RUNNER_TEMP/chart/stagedoor/values.yaml"
          helm package "$RUNNER_TEMP/chart/stagedoor" --version "$VERSION" --app-version "$VERSION" --destination "$RUNNER_TEMP/chart"
          # Helm and npm give their archives the same name.
          cp "$RUNNER_TEMP/chart/stagedoor-$VERSION.tgz" "$RUNNER_TEMP/release/stagedoor-chart-$VERSION.tgz"

      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}

      - name: Publish the image
        id: image
        uses: docker/build-push-action@v7
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          tags: ${{ env.REGISTRY }}/stagedoor:${{ env.VERSION }}
          labels: org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
          sbom: true
          provenance: mode=max
          push: true

      - name: Publish the chart
        id: chart
        run: |
          helm push "$RUNNER_TEMP/chart/stagedoor-$VERSION.tgz" "oci://$REGISTRY/charts" 2>&1 | tee "$RUNNER_TEMP/pushed"
          digest=$(grep -oP '^Digest: \K.*' "$RUNNER_TEMP/pushed")
          echo "digest=$digest" >> "$GITHUB_OUTPUT"

      # By digest, since a tag can be moved.
      - name: Sign the image and the chart
        env:
          IMAGE: ${{ env.REGISTRY }}/stagedoor@${{ steps.image.outputs.digest }}
          CHART: ${{ env.REGISTRY }}/charts/stagedoor@${{ steps.chart.outputs.digest }}
        run: cosign sign --yes "$IMAGE" "$CHART"

      - name: Attest the image's provenance
        uses: actions/attest@v4
        with:
          subject-name: ${{ env.REGISTRY }}/stagedoor
          subject-digest: ${{ steps.image.outputs.digest }}
          push-to-registry: true

      - name: Attest the files' provenance
        uses: actions/attest@v4
        with:
          subject-path: ${{ runner.temp }}/release/*

      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes "$RUNNER_TEMP"/release/*
